/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-block-filter.h"
#include "app/dialogs/cg-dialogs.h"

#include <langinfo.h>

static const char *const fields[] = { "least_size", "most_size", "least_lifetime",
                                      "most_lifetime" };

/* The locale's decimal sign will do as well as a point. */
static gboolean
read_filter (GtkWindow *dialog, CgBlockFilter *filter, GError **error)
{
  const CgAggregate *aggregate =
      cg_document_get_aggregate (cg_dialog_get_models (dialog)->document);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      GString *text = g_string_new (gtk_editable_get_text (cg_dialog_get (dialog, fields[i])));

      g_string_replace (text, nl_langinfo (RADIXCHAR), ".", 1);
      g_ptr_array_add (texts, g_strstrip (g_string_free (text, FALSE)));
    }
  return cg_block_filter_parse (filter, (const char *const *) texts->pdata, error)
         && cg_block_filter_check (filter, aggregate->sides[0].profile, error);
}

static void
check (GtkWindow *dialog)
{
  g_autoptr (GError) error = NULL;
  CgBlockFilter filter;

  read_filter (dialog, &filter, &error);
  cg_dialog_set_trouble (dialog, error);
}

static void
apply (GtkWindow *dialog)
{
  CgNavigation *navigation = cg_dialog_get_models (dialog)->navigation;
  g_autoptr (CgViewState) view_state = cg_navigation_edit (navigation);

  if (read_filter (dialog, &view_state->query->blocks, NULL))
    cg_navigation_go (navigation, g_steal_pointer (&view_state));
}

/* Shows a limit in the largest of three units that loses no digit. */
static void
show_limit (GtkWindow *dialog, const char *id, gint64 limit, gboolean is_set,
            const char *const units[3])
{
  g_autofree char *text = NULL;
  guint unit = 0;

  for (; unit < 2 && limit > 0 && limit % 1000 == 0; unit++)
    limit /= 1000;
  text = g_strdup_printf ("%" G_GINT64_FORMAT "%s", limit, units[unit]);
  gtk_editable_set_text (cg_dialog_get (dialog, id), is_set ? text : "");
  g_signal_connect_swapped (cg_dialog_get (dialog, id), "changed", G_CALLBACK (check), dialog);
}

void
cg_blocks_dialog_show (GtkWindow *parent)
{
  static const char *const sizes[] = { "", "kB", "MB" }, *const times[] = { "ns", "us", "ms" },
                           *const steps[] = { "", "000", "000000" };
  GtkWindow *dialog = cg_dialog_new (parent, "cg-blocks-dialog");
  const CgModels *models = cg_dialog_get_models (dialog);
  const CgProfile *profile = cg_document_get_aggregate (models->document)->sides[0].profile;
  CgBlockFilter filter = cg_navigation_get_query (models->navigation)->blocks;

  cg_dialog_add_responses (dialog, _ ("_Apply"));
  show_limit (dialog, "least_size", filter.least_size, filter.least_size > 0, sizes);
  show_limit (dialog, "most_size", filter.most_size, filter.most_size < G_MAXINT64, sizes);
  show_limit (dialog, "least_lifetime", filter.least_lifetime, filter.least_lifetime > 0,
              filter.counts_steps ? steps : times);
  show_limit (dialog, "most_lifetime", filter.most_lifetime, filter.most_lifetime < G_MAXINT64,
              filter.counts_steps ? steps : times);
  gtk_widget_set_visible (cg_dialog_get (dialog, "lifetimes"),
                          cg_blocks_have_lifetimes (profile, CG_LIFE_TIME)
                              || cg_blocks_have_lifetimes (profile, CG_LIFE_STEPS));
  g_signal_connect (dialog, "response::apply", G_CALLBACK (apply), NULL);
  gtk_window_present (dialog);
  gtk_widget_grab_focus (cg_dialog_get (dialog, "least_size"));
}
