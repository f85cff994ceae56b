#include "analysis/cg-choices.h"
#include "app/cg-excerpt.h"
#include "app/cg-request.h"
#include "app/cg-widgets.h"
#include "app/views/cg-views.h"

#define MAX_CHOICES 100 /* of each kind: the costliest */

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

struct _CgChoiceMenu
{
  CgView parent_instance;

  GtkMenuButton *button;
  GtkBox *list;
  CgChoices *choices;
  CgMerged *merged; /* that they are of */
  CgJobSlot job;
};

G_DEFINE_FINAL_TYPE (CgChoiceMenu, cg_choice_menu, CG_TYPE_VIEW)

/* One label is a choice already: between the samples that have it and all. */
static gboolean
is_offered (const CgChoices *choices, CgFilterKind kind)
{
  return choices->lists[kind]->len > (kind != CG_FILTER_LABEL);
}

static void
on_toggled (GtkCheckButton *check, CgChoiceMenu *self)
{
  CgState *state = cg_view_get_state (self);
  const CgFilter *filter = g_object_get_data (G_OBJECT (check), "cg-filter");
  CgSpot *spot = cg_state_edit (state);
  guint index = cg_query_find_filter (spot->query, filter->kind, filter->match, filter->text);

  if (gtk_check_button_get_active (check))
    cg_query_add_filter (spot->query, filter->kind, filter->match, filter->text);
  else if (index != CG_NONE)
    g_array_remove_index (spot->query->filters, index);
  cg_state_go (state, spot);
}

static void
filter_free (gpointer filter)
{
  g_free (((CgFilter *) filter)->text);
  g_free (filter);
}

/* The metrics in which a part costs more than any other. */
static char *
list_largest (const CgChoiceMenu *self, const GArray *list, const CgChoice *choice)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
    {
      gboolean is_largest = choice->totals[metric] > 0;

      for (guint i = 0; i < list->len && is_largest; i++)
        is_largest = g_array_index (list, CgChoice, i).totals[metric] <= choice->totals[metric];
      if (is_largest)
        g_string_append (g_string_append (names, names->len > 0 ? ", " : ""),
                         cg_merged_get_metric (self->merged, metric)->name);
    }
  return names->len > 0 ? g_strdup_printf (_ ("Largest in %s"), names->str) : NULL;
}

static void
add_choice (CgChoiceMenu *self, const CgState *state, CgFilterKind kind, const CgChoice *choice,
            guint metric)
{
  const CgTrack *track = &self->merged->sides[0].profile->tracks.data[choice->track];
  /* The threads of two runs have their names in common, and not their ids. */
  const char *name =
      kind == CG_FILTER_THREAD && track->part == 0 && state->sources.paths[CG_BEFORE] != NULL
          ? cg_profile_string (self->merged->sides[0].profile, track->name)
          : NULL;
  CgFilter filter = { kind, CG_MATCH_PATTERN, g_strdup (name ?: choice->key) };
  g_autofree char *title = cg_excerpt (choice->title, CG_EXCERPT_NAME);
  g_autofree char *largest =
      kind == CG_FILTER_PART ? list_largest (self, self->choices->lists[kind], choice) : NULL;
  GtkWidget *check = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "active",
      cg_query_find_filter (state->spot->query, kind, filter.match, filter.text) != CG_NONE,
      "tooltip-text", title, NULL);
  GtkWidget *titles = cg_box_new (
      GTK_ORIENTATION_VERTICAL, 0, cg_label_new (title, NULL, CG_LABEL_SHRINKS),
      largest != NULL ? cg_label_new (largest, "caption dim-label", CG_LABEL_SHRINKS) : NULL, NULL);

  gtk_check_button_set_child (
      GTK_CHECK_BUTTON (check),
      cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, titles,
                  cg_label_take (
                      cg_units_format (cg_merged_get_metric (self->merged, metric),
                                       cg_choice_get_total (choice, &self->merged->metrics, metric),
                                       state->style),
                      "dim-label", CG_LABEL_NUMBER),
                  NULL));
  cg_widget_set_label (check, title);
  g_object_set_data_full (G_OBJECT (check), "cg-filter", g_memdup2 (&filter, sizeof filter),
                          filter_free);
  g_signal_connect (check, "toggled", G_CALLBACK (on_toggled), self);
  gtk_box_append (self->list, check);
}

typedef struct
{
  const CgChoice *choice;
  guint64 size;
} Ranked;

static int
compare_ranked (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (((const Ranked *) b)->size, ((const Ranked *) a)->size);
}

static void
fill (CgChoiceMenu *self)
{
  const CgState *state = cg_view_get_state (self);
  guint metric = self->merged == state->merged ? state->metric : 0;

  cg_widget_remove_children (self->list);
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    {
      const GArray *list = self->choices->lists[kind];
      g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (Ranked));

      if (!is_offered (self->choices, kind))
        continue;
      for (guint i = 0; i < list->len; i++)
        g_array_append_vals (
            ranked,
            &(Ranked){ &g_array_index (list, CgChoice, i),
                       cg_magnitude (cg_choice_get_total (&g_array_index (list, CgChoice, i),
                                                          &self->merged->metrics, metric)) },
            1);
      if (kind != CG_FILTER_PART || list->len > MAX_CHOICES)
        g_array_sort (ranked, compare_ranked);
      gtk_box_append (self->list,
                      cg_label_take (list->len > MAX_CHOICES ? g_strdup_printf (
                                         _ ("%s: the largest %u of %u"), _ (kinds[kind].heading),
                                         MAX_CHOICES, list->len)
                                                             : g_strdup (_ (kinds[kind].heading)),
                                     "heading note", CG_LABEL_PLAIN));
      for (guint i = 0; i < MIN (list->len, MAX_CHOICES); i++)
        add_choice (self, state, kind, g_array_index (ranked, Ranked, i).choice, metric);
    }
}

static void
show_label (CgChoiceMenu *self)
{
  static const CgFilterKind by_weight[] = { CG_FILTER_PART, CG_FILTER_THREAD, CG_FILTER_HEAP,
                                            CG_FILTER_PROCESS, CG_FILTER_LABEL };
  const CgQuery *query = cg_view_get_state (self)->spot->query;
  gboolean has_choice = FALSE;
  guint i = 0;

  for (guint f = 0; f < query->filters->len; f++)
    has_choice |= cg_filter_is_by_track (cg_query_get_filter (query, f));
  while (self->choices != NULL && i < G_N_ELEMENTS (by_weight)
         && !is_offered (self->choices, by_weight[i]))
    i++;
  gtk_widget_set_visible (GTK_WIDGET (self->button),
                          self->choices != NULL && i < G_N_ELEMENTS (by_weight));
  if (i < G_N_ELEMENTS (by_weight))
    gtk_menu_button_set_label (self->button, has_choice ? _ (kinds[by_weight[i]].heading)
                                                        : _ (kinds[by_weight[i]].all));
}

typedef struct
{
  CgMerged *merged;
  CgChoices *choices;
} Result;

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  CgMerged *merged = ((CgRequest *) data)->merged;

  return g_memdup2 (&(Result){ cg_merged_ref (merged), cg_choices_new (merged) }, sizeof (Result));
}

static void
result_free (gpointer data)
{
  g_autofree Result *result = data;

  cg_choices_free (result->choices);
  cg_merged_unref (result->merged);
}

static void
drop_choices (CgChoiceMenu *self)
{
  cg_job_cancel (&self->job);
  g_clear_pointer (&self->choices, cg_choices_free);
  cg_job_clear (&self->merged, cg_merged_unref);
}

static void
deliver (gpointer owner, gpointer data, const GError *error)
{
  CgChoiceMenu *self = owner;
  g_autofree Result *result = data;

  drop_choices (self);
  self->merged = result->merged;
  self->choices = result->choices;
  show_label (self);
}

static const CgJobKind job = { run, cg_request_clear, result_free, deliver };

static void
cg_choice_menu_update (CgView *view, CgState *state, CgChanges changes)
{
  CgChoiceMenu *self = CG_CHOICE_MENU (view);

  if (changes & CG_CHANGE_SUBJECT)
    drop_choices (self);
  if ((changes & CG_CHANGE_FUNCTIONS) && state->merged->sides[0].profile->tracks.len > 1)
    cg_request_start (&self->job, &job, self, state, NULL);
  if (changes & (CG_CHANGE_SUBJECT | CG_CHANGE_QUERY))
    show_label (self);
}

static void
cg_choice_menu_dispose (GObject *object)
{
  drop_choices (CG_CHOICE_MENU (object));
  G_OBJECT_CLASS (cg_choice_menu_parent_class)->dispose (object);
}

static void
cg_choice_menu_class_init (CgChoiceMenuClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_choice_menu_dispose;
  CG_VIEW_CLASS (class)->update = cg_choice_menu_update;
  cg_view_class_set_template (class, "views/cg-choice-menu");
  CG_BIND (class, CgChoiceMenu, button);
  CG_BIND (class, CgChoiceMenu, list);
  CG_BIND_CALLBACK (class, fill);
}

static void
cg_choice_menu_init (CgChoiceMenu *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
