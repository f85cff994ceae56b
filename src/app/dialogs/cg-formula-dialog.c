/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-excerpt.h"

/* Returns a copy of the view state in which the typed formula is added and chosen as the metric. */
static CgViewState *
make_view_state (GtkWindow *dialog)
{
  g_autofree char *name =
      g_strstrip (g_strdup (gtk_editable_get_text (cg_dialog_get (dialog, "name"))));
  CgViewState *view_state = cg_navigation_edit (cg_dialog_get_models (dialog)->navigation);

  g_ptr_array_add (
      view_state->query->formulas,
      g_strconcat (name, "=", gtk_editable_get_text (cg_dialog_get (dialog, "formula")), NULL));
  cg_view_state_set_metric (view_state, name);
  return view_state;
}

static void
check (GtkWindow *dialog)
{
  const CgProfileSet *profile_set =
      cg_document_get_profile_set (cg_dialog_get_models (dialog)->document);
  g_autoptr (CgViewState) view_state = make_view_state (dialog);
  g_autoptr (GError) error = NULL;
  g_auto (CgMetrics) metrics;

  cg_metrics_init (&metrics, profile_set->profiles[CG_AFTER], profile_set->profiles[CG_BEFORE],
                   view_state->query, &error);
  cg_dialog_set_trouble (dialog, error);
  if (*gtk_editable_get_text (cg_dialog_get (dialog, "formula")) == '\0')
    gtk_widget_set_visible (cg_dialog_get (dialog, "trouble"), FALSE);
}

static void
apply (GtkWindow *dialog)
{
  cg_navigation_go (cg_dialog_get_models (dialog)->navigation, make_view_state (dialog));
}

void
cg_formula_dialog_show (GtkWindow *parent)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-formula-dialog");
  const CgAggregate *aggregate =
      cg_document_get_aggregate (cg_dialog_get_models (dialog)->document);
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;
  g_autofree char *all = NULL;
  g_autofree char *hint = NULL;

  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    g_string_append (g_string_append (names, i > 0 ? ", " : ""),
                     cg_aggregate_get_metric (aggregate, i)->name);
  first = cg_excerpt (cg_aggregate_get_metric (aggregate, 0)->name, CG_EXCERPT_TITLE);
  second = cg_excerpt (cg_aggregate_get_metric (aggregate, aggregate->metrics.n_real > 1)->name,
                       CG_EXCERPT_TITLE);
  all = cg_excerpt (names->str, CG_EXCERPT_NAME);
  hint = g_strdup_printf (_ ("For example: %s + 10 %s\nMetrics: %s"), first, second, all);
  gtk_label_set_text (cg_dialog_get (dialog, "metrics"), hint);

  cg_dialog_add_responses (dialog, _ ("_Add"));
  g_signal_connect_swapped (cg_dialog_get (dialog, "name"), "changed", G_CALLBACK (check), dialog);
  g_signal_connect_swapped (cg_dialog_get (dialog, "formula"), "changed", G_CALLBACK (check),
                            dialog);
  g_signal_connect (dialog, "response::apply", G_CALLBACK (apply), NULL);
  check (dialog);
  gtk_window_present (dialog);
  gtk_widget_grab_focus (cg_dialog_get (dialog, "name"));
}
