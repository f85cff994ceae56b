/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-snapshot-bar.h"

#include "analysis/query/cg-snapshots.h"
#include "app/widgets/cg-widgets.h"
#include "report/cg-describe.h"

/* The choice of no comparison. */
#define NOTHING (CG_NONE - 1)

struct _CgSnapshotBar
{
  CgView parent_instance;

  GtkWidget *bar;
  GtkDropDown *shown;
  GtkWidget *base_label;
  GtkDropDown *base;
  CgIds numbers[2]; /* by side: what each item of its list stands for */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (CgSnapshotBar, cg_snapshot_bar, CG_TYPE_VIEW)

static GtkDropDown *
get_list (CgSnapshotBar *self, CgSide side)
{
  return side == CG_AFTER ? self->shown : self->base;
}

static gboolean
has_other_base (const CgModels *models)
{
  return cg_document_get_sources (models->document)->paths[CG_BEFORE] != NULL;
}

/* The last dump of a series is what it shows by itself, so it is listed as CG_NONE. */
static void
fill_list (CgSnapshotBar *self, const CgModels *models, CgSide side)
{
  const CgProfile *profile = cg_document_get_profile_set (models->document)
                                 ->profiles[has_other_base (models) ? side : CG_AFTER];
  g_autoptr (GArray) moments = cg_snapshots_list (profile);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  CgIds *numbers = &self->numbers[side];

  numbers->len = 0;
  if (side == CG_BEFORE && !has_other_base (models))
    {
      gtk_string_list_append (titles, _ ("Nothing"));
      cg_vec_push (numbers, NOTHING);
    }
  if (profile->dumps.len == 0)
    {
      gtk_string_list_take (titles, cg_describe_snapshot (profile, CG_NONE));
      cg_vec_push (numbers, CG_NONE);
    }
  for (guint i = 0; i < moments->len; i++)
    {
      const CgMoment *moment = &g_array_index (moments, CgMoment, i);
      g_autofree char *name = cg_describe_snapshot (profile, moment->number);
      g_autofree char *total =
          cg_units_format (&profile->metrics.data[profile->default_metric], moment->total,
                           cg_document_get_style (models->document));

      gtk_string_list_take (titles, g_strdup_printf ("%s · %s", name, total));
      cg_vec_push (numbers, i + 1 == profile->dumps.len ? CG_NONE : moment->number);
    }
  gtk_drop_down_set_model (get_list (self, side), G_LIST_MODEL (titles));
  gtk_widget_set_visible (GTK_WIDGET (get_list (self, side)), moments->len > 1);
}

static void
show_choice (CgSnapshotBar *self, const CgModels *models, CgSide side)
{
  gboolean is_shown =
      side == CG_AFTER || cg_sources_is_comparison (cg_document_get_sources (models->document));
  guint32 number =
      is_shown ? cg_navigation_get_query (models->navigation)->snapshots[side] : NOTHING;

  for (guint i = 0; i < self->numbers[side].len; i++)
    if (self->numbers[side].data[i] == number)
      gtk_drop_down_set_selected (get_list (self, side), i);
}

/* Returns the number that was chosen. */
static guint32
choose (CgSnapshotBar *self, CgSide side)
{
  CgNavigation *navigation = cg_view_get_models (self)->navigation;
  guint32 number = self->numbers[side].data[gtk_drop_down_get_selected (get_list (self, side))];
  CgViewState *view_state = cg_navigation_edit (navigation);

  if (number != NOTHING)
    view_state->query->snapshots[side] = number;
  cg_navigation_go (navigation, view_state);
  return number;
}

static void
on_shown_chosen (CgSnapshotBar *self)
{
  if (!self->is_updating && gtk_drop_down_get_selected (self->shown) < self->numbers[CG_AFTER].len)
    choose (self, CG_AFTER);
}

static void
on_base_chosen (CgSnapshotBar *self)
{
  CgModels *models = cg_view_get_models (self);
  CgSources sources;
  gboolean compares;

  if (self->is_updating || gtk_drop_down_get_selected (self->base) >= self->numbers[CG_BEFORE].len)
    return;
  compares = choose (self, CG_BEFORE) != NOTHING;
  sources = *cg_document_get_sources (models->document);
  if (has_other_base (models) || sources.compares_with_itself == compares)
    return;
  sources.compares_with_itself = compares;
  sources.profiles[CG_BEFORE] = NULL;
  cg_navigation_open (models->navigation, &sources, TRUE);
}

static void
cg_snapshot_bar_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgSnapshotBar *self = CG_SNAPSHOT_BAR (view);

  self->is_updating = TRUE;
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      if (changes & (CG_CHANGE_PROFILE_SET | CG_CHANGE_LOOKS))
        fill_list (self, models, side);
      if (changes & (CG_CHANGE_PROFILE_SET | CG_CHANGE_LOOKS | CG_CHANGE_QUERY))
        show_choice (self, models, side);
    }
  gtk_widget_set_visible (self->bar, gtk_widget_get_visible (GTK_WIDGET (self->shown)));
  gtk_widget_set_visible (self->base_label, gtk_widget_get_visible (GTK_WIDGET (self->base)));
  self->is_updating = FALSE;
}

static void
cg_snapshot_bar_finalize (GObject *object)
{
  cg_vec_clear (&CG_SNAPSHOT_BAR (object)->numbers[CG_AFTER]);
  cg_vec_clear (&CG_SNAPSHOT_BAR (object)->numbers[CG_BEFORE]);
  G_OBJECT_CLASS (cg_snapshot_bar_parent_class)->finalize (object);
}

static void
cg_snapshot_bar_class_init (CgSnapshotBarClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_snapshot_bar_finalize;
  CG_VIEW_CLASS (class)->update = cg_snapshot_bar_update;
  cg_view_class_set_template (class, "window/bars/cg-snapshot-bar");
  CG_BIND (class, CgSnapshotBar, bar);
  CG_BIND (class, CgSnapshotBar, shown);
  CG_BIND (class, CgSnapshotBar, base_label);
  CG_BIND (class, CgSnapshotBar, base);
  CG_BIND_CALLBACK (class, on_shown_chosen);
  CG_BIND_CALLBACK (class, on_base_chosen);
}

static void
cg_snapshot_bar_init (CgSnapshotBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_widget_name_inner_control (self->shown, _ ("Snapshot"));
  cg_widget_name_inner_control (self->base, _ ("Compare With"));
}
