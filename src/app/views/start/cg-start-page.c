/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/start/cg-start-page.h"

#include "app/state/cg-recent.h"
#include "app/state/cg-settings.h"
#include "app/widgets/cg-widgets.h"
#include "formats/cg-format-table.h"

#define MAX_RECENT_SHOWN 5

struct _CgStartPage
{
  CgView parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent;
  AdwExpanderRow *recipes;
  gboolean has_recipes;
};

G_DEFINE_FINAL_TYPE (CgStartPage, cg_start_page, CG_TYPE_VIEW)

static GtkWidget *
make_row (GtkWidget *first, GtkWidget *second, GtkWidget *end)
{
  GtkWidget *row = g_object_new (
      GTK_TYPE_LIST_BOX_ROW, "child",
      cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12,
                  cg_box_new (GTK_ORIENTATION_VERTICAL, 2, first, second, NULL), end, NULL),
      NULL);

  gtk_widget_add_css_class (row, "rank");
  gtk_widget_set_valign (end, GTK_ALIGN_CENTER);
  cg_widget_set_label (row, gtk_label_get_text (GTK_LABEL (first)));
  return row;
}

static void
fill_recipes (CgStartPage *self)
{
  g_autoptr (GPtrArray) recipes = cg_formats_list_recipes ();

  for (guint i = 0; i < recipes->len && !self->has_recipes; i++)
    {
      const CgRecipe *recipe = recipes->pdata[i];
      GtkWidget *button = g_object_new (
          GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame", FALSE, "action-target",
          g_variant_new_string (recipe->command), "action-name", "win.copy-text", NULL);
      GtkWidget *row = make_row (
          cg_label_new (_ (recipe->purpose), NULL, CG_LABEL_SHRINKS),
          cg_label_new (recipe->command, "caption monospace dim-label", CG_LABEL_SHRINKS), button);

      cg_widget_set_tip (button, _ ("Copy Command"));
      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), FALSE);
      adw_expander_row_add_row (self->recipes, row);
    }
  self->has_recipes = TRUE;
}

static void
add_recent (CgStartPage *self, const CgRecent *entry)
{
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (entry->seconds);
  g_autofree char *day = date != NULL ? g_date_time_format (date, "%x") : NULL;
  GtkWidget *row = make_row (cg_label_new (entry->title, NULL, CG_LABEL_SHRINKS),
                             cg_label_new (*entry->program != '\0' ? entry->program : entry->place,
                                           "caption dim-label", CG_LABEL_SHRINKS),
                             cg_label_take (g_strjoin (" · ", entry->format, day, NULL),
                                            "caption dim-label", CG_LABEL_PLAIN));

  gtk_widget_set_tooltip_text (row, entry->place);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (row), entry->target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), entry->action);
  gtk_list_box_append (self->recent, row);
}

static void
show_recent (CgStartPage *self)
{
  g_autoptr (GPtrArray) recent = cg_recent_list ();

  cg_widget_remove_children (self->recent);
  gtk_widget_set_visible (self->recent_group, recent->len > 0);
  for (guint i = 0; i < MIN (recent->len, MAX_RECENT_SHOWN); i++)
    add_recent (self, recent->pdata[i]);
}

static void
cg_start_page_update (CgView *view, CgModels *models, CgChanges changes)
{
  if (changes & CG_CHANGE_STATUS)
    show_recent (CG_START_PAGE (view));
}

static void
cg_start_page_class_init (CgStartPageClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_start_page_update;
  CG_VIEW_CLASS (class)->works_without_data = TRUE;
  cg_view_class_set_template (class, "views/start/cg-start-page");
  CG_BIND (class, CgStartPage, recent_group);
  CG_BIND (class, CgStartPage, recent);
  CG_BIND (class, CgStartPage, recipes);
  CG_BIND_CALLBACK (class, fill_recipes);
}

static void
cg_start_page_init (CgStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (cg_settings_get (), "changed::recent-comparisons",
                           G_CALLBACK (show_recent), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (cg_settings_get (), "changed::recent-files", G_CALLBACK (show_recent),
                           self, G_CONNECT_SWAPPED);
}
