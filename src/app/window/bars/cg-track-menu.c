/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-track-menu.h"

#include "analysis/aggregate/cg-track-totals.h"
#include "analysis/query/cg-tracks.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-models.h"
#include "app/widgets/cg-widgets.h"

/* A list up to this length needs no search entry, and its parts are not sorted by cost. */
#define LONG_LIST 12

static const struct
{
  const char *heading;
  const char *all;
} kinds[] = {
  [CG_FILTER_THREAD] = { N_ ("Threads"), N_ ("All Threads") },
  [CG_FILTER_PROCESS] = { N_ ("Processes"), N_ ("All Processes") },
  [CG_FILTER_HEAP] = { N_ ("Heaps"), N_ ("All Heaps") },
  [CG_FILTER_PART] = { N_ ("Parts"), N_ ("All Parts") },
  [CG_FILTER_LABEL] = { N_ ("Labels"), N_ ("All Labels") },
};

/* The track groups that the menu offers. This is reference counted, since an open list keeps
 * showing the groups that it was opened with. */
typedef struct
{
  CgAggregate *aggregate;
  CgTrackTotals *groups;
} TrackOffer;

typedef struct
{
  CgFilterKind kind;
  const CgTrackGroup *group; /* NULL for the heading of its kind */
  gint64 total;
} Row;

struct _CgTrackMenu
{
  CgView parent_instance;

  GtkMenuButton *button;
  GtkEditable *search;
  GtkWidget *scroller;
  GtkListView *list;
  GtkWidget *no_match;
  TrackOffer *offer;
  CgJobSlot job;

  /* These are valid while the list is open. */
  TrackOffer *listed;
  guint metric;
  GArray *rows;
};

G_DEFINE_FINAL_TYPE (CgTrackMenu, cg_track_menu, CG_TYPE_VIEW)

/* A kind needs two groups to be worth offering. One label is enough, since it separates the samples
 * that have it from the rest. */
static gboolean
is_offered (const CgTrackTotals *groups, CgFilterKind kind)
{
  return groups->lists[kind]->len > (kind != CG_FILTER_LABEL);
}

static void
offer_clear (gpointer data)
{
  TrackOffer *offer = data;

  cg_track_totals_free (offer->groups);
  cg_aggregate_unref (offer->aggregate);
}

static void
offer_unref (TrackOffer *offer)
{
  g_atomic_rc_box_release_full (offer, offer_clear);
}

/* A group and its filter */

/* Returns the name of a thread's group, or NULL. A thread in a dump counts as nameless, since its
 * track's name only says what triggered the dump. */
static const char *
get_thread_name (const CgTrackMenu *self, CgFilterKind kind, const CgTrackGroup *group)
{
  const CgProfile *profile = self->listed->aggregate->sides[0].profile;
  const CgTrack *track = &profile->tracks.data[group->track];

  return kind == CG_FILTER_THREAD && track->part == 0 ? cg_profile_string (profile, track->name)
                                                      : NULL;
}

/* Threads keep their names from run to run, but not their ids. So a filter names a thread in a
 * comparison. It also does where the name is unique, so that the filter survives a reload. */
static const char *
get_filter_text (const CgTrackMenu *self, const Row *row)
{
  const char *name = get_thread_name (self, row->kind, row->group);
  const GArray *list = self->listed->groups->lists[row->kind];
  const CgProfileSet *profile_set = self->listed->aggregate->profile_set;
  guint n_namesakes = 0;

  if (name == NULL)
    return row->group->key;
  if (profile_set->profiles[CG_BEFORE] != NULL
      && profile_set->profiles[CG_BEFORE] != profile_set->profiles[CG_AFTER])
    return name;
  for (guint i = 0; i < list->len; i++)
    n_namesakes += cg_track_matches (self->listed->aggregate->sides[0].profile,
                                     g_array_index (list, CgTrackGroup, i).track, row->kind, name);
  return n_namesakes == 1 ? name : row->group->key;
}

/* The index of a filter that chooses a row, by its key or by its name; or CG_NONE. */
static guint
find_filter (const CgTrackMenu *self, const CgQuery *query, const Row *row)
{
  const char *name = get_thread_name (self, row->kind, row->group);
  guint index = cg_query_find_filter (query, row->kind, CG_MATCH_PATTERN, row->group->key);

  return index == CG_NONE && name != NULL
             ? cg_query_find_filter (query, row->kind, CG_MATCH_PATTERN, name)
             : index;
}

static const Row *
get_row (const CgTrackMenu *self, GtkWidget *check)
{
  return &g_array_index (self->rows, Row,
                         GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (check), "cg-position")));
}

static void
on_toggled (GtkCheckButton *check, CgTrackMenu *self)
{
  CgModels *models = cg_view_get_models (self);
  const Row *row = get_row (self, GTK_WIDGET (check));
  guint index = find_filter (self, cg_navigation_get_query (models->navigation), row);
  CgViewState *view_state;

  if (gtk_check_button_get_active (check) == (index != CG_NONE))
    return;
  view_state = cg_navigation_edit (models->navigation);
  if (index == CG_NONE)
    cg_query_add_filter (view_state->query, row->kind, CG_MATCH_PATTERN,
                         get_filter_text (self, row));
  else
    g_array_remove_index (view_state->query->filters, index);
  cg_navigation_go (models->navigation, view_state);
}

/* Updates all check buttons, since one filter by name can choose several rows. */
static void
show_checks (CgTrackMenu *self, const CgQuery *query)
{
  for (GtkWidget *item = gtk_widget_get_first_child (GTK_WIDGET (self->list)); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    {
      GtkWidget *check = gtk_widget_get_first_child (item);

      if (GTK_IS_CHECK_BUTTON (check))
        gtk_check_button_set_active (GTK_CHECK_BUTTON (check),
                                     find_filter (self, query, get_row (self, check)) != CG_NONE);
    }
}

/* The list */

/* Returns a caption that lists the metrics in which no other part costs more than @group, or NULL
 * if there are none. */
static char *
list_largest (const CgTrackMenu *self, const GArray *list, const CgTrackGroup *group)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint metric = 0; metric < self->listed->aggregate->metrics.n_real; metric++)
    {
      gboolean is_largest = group->totals[metric] > 0;

      for (guint i = 0; i < list->len && is_largest; i++)
        is_largest = g_array_index (list, CgTrackGroup, i).totals[metric] <= group->totals[metric];
      if (is_largest)
        g_string_append (g_string_append (names, names->len > 0 ? ", " : ""),
                         cg_aggregate_get_metric (self->listed->aggregate, metric)->name);
    }
  return names->len > 0 ? g_strdup_printf (_ ("Largest in %s"), names->str) : NULL;
}

static GtkWidget *
make_check (CgTrackMenu *self, const Row *row, guint position)
{
  const CgModels *models = cg_view_get_models (self);
  g_autofree char *title = cg_excerpt (row->group->title, CG_EXCERPT_NAME);
  g_autofree char *largest =
      row->kind == CG_FILTER_PART
          ? list_largest (self, self->listed->groups->lists[row->kind], row->group)
          : NULL;
  GtkWidget *check = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "active",
      find_filter (self, cg_navigation_get_query (models->navigation), row) != CG_NONE,
      "tooltip-text", title, NULL);
  GtkWidget *titles = cg_box_new (
      GTK_ORIENTATION_VERTICAL, 0, cg_label_new (title, NULL, CG_LABEL_SHRINKS),
      largest != NULL ? cg_label_new (largest, "caption dim-label", CG_LABEL_SHRINKS) : NULL, NULL);
  GtkWidget *total = cg_label_take (
      cg_units_format (cg_aggregate_get_metric (self->listed->aggregate, self->metric), row->total,
                       cg_document_get_style (models->document)),
      "dim-label", CG_LABEL_NUMBER);

  gtk_widget_set_valign (titles, GTK_ALIGN_CENTER);
  gtk_check_button_set_child (GTK_CHECK_BUTTON (check),
                              cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, titles, total, NULL));
  cg_widget_set_label (check, title);
  g_object_set_data (G_OBJECT (check), "cg-position", GUINT_TO_POINTER (position));
  g_signal_connect (check, "toggled", G_CALLBACK (on_toggled), self);
  return check;
}

static void
bind_row (CgTrackMenu *self, GtkListItem *item)
{
  guint position = gtk_list_item_get_position (item);
  const Row *row = &g_array_index (self->rows, Row, position);

  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_child (
      item, row->group != NULL
                ? make_check (self, row, position)
                : cg_label_new (_ (kinds[row->kind].heading), "heading note", CG_LABEL_PLAIN));
}

static void
unbind_row (CgTrackMenu *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, NULL);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (cg_magnitude (((const Row *) b)->total),
                     cg_magnitude (((const Row *) a)->total));
}

/* Adds the groups of one kind whose titles contain @wanted, under their heading. */
static void
add_rows (CgTrackMenu *self, CgFilterKind kind, const char *wanted)
{
  const GArray *list = self->listed->groups->lists[kind];
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < list->len; i++)
    {
      Row row = { kind, &g_array_index (list, CgTrackGroup, i) };

      row.total =
          cg_track_group_get_total (row.group, &self->listed->aggregate->metrics, self->metric);
      if (strcasestr (row.group->title, wanted) != NULL)
        g_array_append_val (rows, row);
    }
  if (kind != CG_FILTER_PART || list->len > LONG_LIST)
    g_array_sort (rows, compare_rows);
  if (rows->len > 0)
    g_array_append_vals (self->rows, &(Row){ kind }, 1);
  g_array_append_vals (self->rows, rows->data, rows->len);
}

/* The model only counts the rows: each item shows what `rows` has at its position. */
static void
fill (CgTrackMenu *self)
{
  g_autoptr (GtkNoSelection) model = NULL;
  GtkStringList *blanks;

  if (self->listed == NULL)
    return;
  gtk_list_view_set_model (self->list, NULL);
  g_array_set_size (self->rows, 0);
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    if (is_offered (self->listed->groups, kind))
      add_rows (self, kind, gtk_editable_get_text (self->search));

  blanks = gtk_string_list_new (NULL);
  for (guint i = 0; i < self->rows->len; i++)
    gtk_string_list_append (blanks, "");
  model = gtk_no_selection_new (G_LIST_MODEL (blanks));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (model));
  gtk_widget_set_visible (self->scroller, self->rows->len > 0);
  gtk_widget_set_visible (self->no_match, self->rows->len == 0);
}

static void
close_list (CgTrackMenu *self)
{
  if (self->listed == NULL)
    return;
  gtk_list_view_set_model (self->list, NULL);
  cg_job_clear (&self->listed, offer_unref);
}

/* This runs before the popover shows, since one that changes its size at once may be dismissed. */
static void
open_list (GtkMenuButton *button, gpointer data)
{
  CgTrackMenu *self = data;
  const CgModels *models = cg_view_get_models (self);
  guint metric = cg_metrics_find (&self->offer->aggregate->metrics,
                                  cg_navigation_describe_metric (models->navigation)->name);

  close_list (self);
  gtk_editable_set_text (self->search, "");
  self->listed = g_atomic_rc_box_acquire (self->offer);
  self->metric = metric != CG_NONE ? metric : 0;
  fill (self);
  gtk_widget_set_visible (GTK_WIDGET (self->search), self->rows->len > LONG_LIST);
}

/* The button */

static void
show_label (CgTrackMenu *self)
{
  static const CgFilterKind by_priority[] = { CG_FILTER_PART, CG_FILTER_THREAD, CG_FILTER_HEAP,
                                              CG_FILTER_PROCESS, CG_FILTER_LABEL };
  const CgQuery *query = cg_navigation_get_query (cg_view_get_models (self)->navigation);
  gboolean has_track_filter = FALSE;
  guint i = 0;

  for (guint f = 0; f < query->filters->len; f++)
    has_track_filter |= cg_filter_is_by_track (cg_query_get_filter (query, f));
  while (self->offer != NULL && i < G_N_ELEMENTS (by_priority)
         && !is_offered (self->offer->groups, by_priority[i]))
    i++;
  gtk_widget_set_visible (GTK_WIDGET (self->button),
                          self->offer != NULL && i < G_N_ELEMENTS (by_priority));
  if (i < G_N_ELEMENTS (by_priority))
    gtk_menu_button_set_label (self->button, has_track_filter ? _ (kinds[by_priority[i]].heading)
                                                              : _ (kinds[by_priority[i]].all));
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  CgAggregate *aggregate = ((CgRequest *) data)->aggregate;
  TrackOffer *offer = g_atomic_rc_box_new (TrackOffer);

  *offer = (TrackOffer){ cg_aggregate_ref (aggregate), cg_track_totals_new (aggregate) };
  return offer;
}

static void
drop_offer (CgTrackMenu *self)
{
  cg_job_cancel (&self->job);
  close_list (self);
  cg_job_clear (&self->offer, offer_unref);
}

static void
deliver (gpointer owner, gpointer offer, const GError *error)
{
  CgTrackMenu *self = owner;

  cg_job_clear (&self->offer, offer_unref);
  self->offer = offer;
  show_label (self);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) offer_unref, deliver };

static void
cg_track_menu_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgTrackMenu *self = CG_TRACK_MENU (view);

  if (changes & CG_CHANGE_PROFILE_SET)
    {
      gtk_menu_button_popdown (self->button);
      drop_offer (self);
    }
  if ((changes & CG_CHANGE_QUERY) && self->listed != NULL)
    show_checks (self, cg_navigation_get_query (models->navigation));
  if ((changes & CG_CHANGE_FUNCTIONS)
      && cg_document_get_aggregate (models->document)->sides[0].profile->tracks.len > 1)
    cg_models_start_job (models, &self->job, &job, self, NULL);
  if (changes & (CG_CHANGE_PROFILE_SET | CG_CHANGE_QUERY))
    show_label (self);
}

/* GTK 4.8 goes on looking for tooltips in a popover that was open when its window was destroyed. */
static void
cg_track_menu_unmap (GtkWidget *widget)
{
  gtk_menu_button_popdown (CG_TRACK_MENU (widget)->button);
  GTK_WIDGET_CLASS (cg_track_menu_parent_class)->unmap (widget);
}

static void
cg_track_menu_dispose (GObject *object)
{
  drop_offer (CG_TRACK_MENU (object));
  G_OBJECT_CLASS (cg_track_menu_parent_class)->dispose (object);
  g_clear_pointer (&CG_TRACK_MENU (object)->rows, g_array_unref);
}

static void
cg_track_menu_class_init (CgTrackMenuClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_track_menu_dispose;
  GTK_WIDGET_CLASS (class)->unmap = cg_track_menu_unmap;
  CG_VIEW_CLASS (class)->update = cg_track_menu_update;
  cg_view_class_set_template (class, "window/bars/cg-track-menu");
  CG_BIND (class, CgTrackMenu, button);
  CG_BIND (class, CgTrackMenu, list);
  CG_BIND (class, CgTrackMenu, search);
  CG_BIND (class, CgTrackMenu, scroller);
  CG_BIND (class, CgTrackMenu, no_match);
  CG_BIND_CALLBACK (class, close_list);
  CG_BIND_CALLBACK (class, fill);
  CG_BIND_CALLBACK (class, gtk_popover_popdown);
  CG_BIND_CALLBACK (class, bind_row);
  CG_BIND_CALLBACK (class, unbind_row);
}

static void
cg_track_menu_init (CgTrackMenu *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, open_list, self, NULL);
}
