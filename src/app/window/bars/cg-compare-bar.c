/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-compare-bar.h"

#include "report/cg-describe.h"

struct _CgCompareBar
{
  CgView parent_instance;

  GtkWidget *bar;
  GtkLabel *before;
  GtkLabel *after;
};

G_DEFINE_FINAL_TYPE (CgCompareBar, cg_compare_bar, CG_TYPE_VIEW)

static void
show_side (GtkLabel *label, const CgModels *models, CgSide side)
{
  const CgQuery *query = cg_navigation_get_query (models->navigation);
  const CgProfile *profile = cg_document_get_profile_set (models->document)->profiles[side];
  gboolean has_snapshots = profile->dumps.len > 0 || profile->snapshots.len > 0;
  g_autofree char *name =
      !cg_document_get_sources (models->document)->compares_with_itself ? cg_describe_files_beside (
          profile, cg_document_get_profile_set (models->document)->profiles[!side])
      : has_snapshots && cg_range_is_whole (query->ranges[side])
          ? cg_describe_snapshot (profile, query->snapshots[side])
          : cg_describe_range (query->ranges[side], profile);
  g_autofree char *path = g_filename_display_name (profile->paths->pdata[0]);
  g_autofree char *text = g_strdup_printf (side == CG_AFTER    ? _ ("After: %s")
                                           : query->normalizes ? _ ("Before: %s, scaled")
                                                               : _ ("Before: %s"),
                                           name);

  gtk_label_set_text (label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), path);
}

static void
cg_compare_bar_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgCompareBar *self = CG_COMPARE_BAR (view);
  gboolean has_base = cg_document_get_profile_set (models->document)->profiles[CG_BEFORE] != NULL;

  gtk_widget_set_visible (self->bar, has_base);
  if ((changes & CG_CHANGE_QUERY) && has_base)
    {
      show_side (self->before, models, CG_BEFORE);
      show_side (self->after, models, CG_AFTER);
    }
}

static void
cg_compare_bar_class_init (CgCompareBarClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_compare_bar_update;
  cg_view_class_set_template (class, "window/bars/cg-compare-bar");
  CG_BIND (class, CgCompareBar, bar);
  CG_BIND (class, CgCompareBar, before);
  CG_BIND (class, CgCompareBar, after);
}

static void
cg_compare_bar_init (CgCompareBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
