/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/trees/cg-paths.h"
#include "app/widgets/table/cg-table-private.h"

#define MAX_SEARCHES 64

typedef struct
{
  CgTableRequest common;
  CgFunctionId wanted; /* The job finds the heaviest path to this function, unless it is CG_NONE. */
  CgFunctionId if_path_is_gone; /* The same, but only if the plan's path leads to no row. */
  gboolean wants_hit;           /* It finds the heaviest path to a hit of the search. */
  CgSavedMarks *marks;          /* It is NULL if the old marks mean nothing for the new rows. */
  guint revision;
} Request;

typedef struct
{
  CgOutline *outline;
  CgRowMarks marks; /* The old marks, where the new outline has their rows. */
  guint metric;
  gboolean has_search;
  gboolean has_chosen_path; /* The revealed row is to become the selection. */
  guint revision;           /* The model's revision when the job began. */
} Result;

/* What all jobs of a table need */

CgTableRequest
cg_table_request_new (CgTable *self, CgRowSet *rows, guint metric)
{
  CgSearch *search = cg_search_model_get_result (cg_view_get_models (self)->search);
  CgTableRequest request = {
    .rows = cg_row_set_ref (rows),
    .columns = cg_table_columns_choose (rows, self->role, metric, G_MAXUINT),
    .metric = metric,
  };

  if (self->sort_column.metric != CG_CHOSEN_METRIC
      && self->sort_column.metric >= rows->aggregate->metrics.list.len)
    self->sort_column.metric = CG_CHOSEN_METRIC;
  request.plan.order = cg_table_get_order (self, metric);
  if (self->role != CG_TABLE_SIDE && search != NULL && search->aggregate == rows->aggregate)
    request.plan.search = cg_search_ref (search);
  return request;
}

void
cg_table_request_clear (CgTableRequest *request)
{
  cg_row_set_unref (request->rows);
  cg_outline_plan_clear (&request->plan);
  cg_vec_clear (&request->columns);
}

void
cg_table_request_prepare_columns (const CgTableRequest *request, const GPtrArray *levels)
{
  for (guint level = 0; level < levels->len; level++)
    {
      CgRowSet *rows = levels->pdata[level];

      for (gsize i = 0; i < request->columns.len && rows->n > 0; i++)
        {
          CgColumn column = cg_table_column_resolve (&request->columns.data[i], request->metric);

          /* Asking for one row works out the whole column. */
          if (column.measure < CG_MEASURE_NAME)
            cg_column_get_real (column, rows, 0);
        }
    }
}

/* The job */

static void
request_clear (gpointer data)
{
  Request *request = data;

  cg_table_request_clear (&request->common);
  g_clear_pointer (&request->marks, cg_saved_marks_free);
}

static void
result_free (gpointer data)
{
  Result *result = data;

  cg_outline_free (result->outline);
  cg_row_marks_clear (&result->marks);
  g_free (result);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  CgTableRequest *common = &request->common;
  Result *result = g_new0 (Result, 1);

  if (request->wanted != CG_NONE)
    cg_paths_find_in_tree (common->rows, request->wanted, common->metric, &common->plan.path,
                           cancellable);
  if (request->wants_hit)
    cg_paths_find_hit (common->rows, common->plan.search, common->metric, &common->plan.path,
                       cancellable);
  result->outline = cg_outline_new (common->rows, &common->plan, cancellable);
  result->has_chosen_path = request->wants_hit;
  if (result->outline->revealed == CG_NONE && request->if_path_is_gone != CG_NONE)
    {
      cg_paths_find_in_tree (common->rows, request->if_path_is_gone, common->metric,
                             &common->plan.path, cancellable);
      cg_outline_free (result->outline);
      result->outline = cg_outline_new (common->rows, &common->plan, cancellable);
      result->has_chosen_path = TRUE;
    }
  cg_table_request_prepare_columns (common, result->outline->levels);
  result->marks = request->marks != NULL ? cg_saved_marks_find (request->marks, result->outline)
                                         : cg_row_marks_new (CG_NONE);
  result->metric = common->metric;
  result->has_search = common->plan.search != NULL;
  result->revision = request->revision;
  return result;
}

/* Showing the result */

static void
measure_rows (CgTable *self, CgRowSet *rows)
{
  gboolean is_comparison = cg_aggregate_is_comparison (rows->aggregate);
  const gint64 *costs = cg_row_set_get_column (rows, CG_INCLUSIVE, CG_NET, self->cells->metric);

  /* Changes are small beside the total, so their bars are measured against the largest. */
  self->cells->full_bar_cost =
      is_comparison ? 0 : ABS (self->cells->whole) ?: cg_aggregate_get_whole (rows->aggregate, CG_NET, self->cells->metric);
  self->cells->is_tree = FALSE;
  for (guint32 row = 0; row < rows->n; row++)
    {
      self->cells->is_tree |= (rows->flags[row] & CG_ROW_HAS_CHILDREN) != 0;
      if (is_comparison)
        self->cells->full_bar_cost = MAX (self->cells->full_bar_cost, cg_magnitude (costs[row]));
    }
}

static void
update_empty_label (CgTable *self, const CgRowSet *rows)
{
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label),
                          cg_row_model_get_row (self->model, 0) == NULL);
  if (self->shows_search)
    gtk_label_set_text (self->empty_label, _ ("No matching functions"));
  else if (cg_aggregate_is_comparison (rows->aggregate) && rows->n > 0)
    gtk_label_set_text (self->empty_label, _ ("No changes"));
  else
    gtk_label_set_text (self->empty_label, self->when_empty ?: _ ("Nothing to show"));
}

/* A group cannot be the window's selection, so the table alone knows that it was picked. */
static gboolean
is_group_at (const CgOutline *outline, guint32 position)
{
  return position != CG_NONE && cg_row_get_function (&outline->items.data[position]) == CG_NONE;
}

/* Keeps the result's marks if their current row is still the window's selection, and otherwise
 * marks one row. Returns whether the table has chosen that row itself, and so must publish it. */
static gboolean
follow_window_selection (CgTable *self, Result *result)
{
  const CgSelection *selection =
      cg_navigation_get_selection (cg_view_get_models (self)->navigation);
  const CgOutline *outline = result->outline;
  guint32 position =
      selection->is_cycle ? cg_table_find_selection (self, outline) : outline->revealed;
  guint32 substitute = CG_NONE;

  if (is_group_at (outline, result->marks.current)
      || (position != CG_NONE && position == result->marks.current))
    return FALSE;
  if (result->has_chosen_path && position != CG_NONE)
    substitute = position;
  else if (selection->function == CG_NONE && outline->items.len > 0)
    substitute = 0;
  else if (position == CG_NONE && result->has_search)
    substitute = cg_table_find_hit (self, outline, 0, 1);
  cg_row_marks_clear (&result->marks);
  result->marks = cg_row_marks_new (substitute != CG_NONE ? substitute : position);
  return substitute != CG_NONE;
}

static void
deliver (gpointer owner, gpointer data, const GError *error)
{
  CgTable *self = owner;
  Result *result = data;
  CgModels *models = cg_view_get_models (self);
  CgRowSet *rows = result->outline->levels->pdata[0];
  gboolean must_publish = FALSE;

  /* Showing the result would undo what the user has selected, opened or closed since the job
   * began, so the job runs again. */
  cg_table_read_cursor (self);
  if (result->revision != cg_row_model_get_revision (self->model) || self->openings.length > 0)
    {
      cg_job_discard (result, result_free);
      cg_table_rebuild (self);
      return;
    }

  if (self->role != CG_TABLE_SIDE && cg_document_is_about (models->document, rows->aggregate))
    must_publish = follow_window_selection (self, result);
  self->is_selection_new = self->is_search_new = FALSE;
  self->shows_search = result->has_search;

  /* The old rows may lack a metric of the new columns, and the new rows one of the old columns. */
  cg_cell_context_pause (self->cells);
  cg_table_header_update (self, rows, result->metric);
  self->cells->models = models;
  self->cells->metric = result->metric;
  measure_rows (self, rows);
  cg_table_replace_rows (self, result->outline, result->marks);
  cg_cell_context_refresh (self->cells);
  update_empty_label (self, rows);
  g_free (result);

  self->picks_first_row =
      cg_navigation_get_selection (models->navigation)->function == CG_NONE && !self->shows_search;
  if (must_publish)
    cg_table_publish_current (self);
  self->picks_first_row = FALSE;
}

static const CgJobKind job = { run, request_clear, result_free, deliver };

/* Starting the job */

/* Whether the new rows are another form of those on show, so that what is open or selected carries
 * over. The new rows of a side table are about something else. */
static gboolean
continues_shown_rows (CgTable *self)
{
  const CgRowSet *shown = cg_table_get_shown (self);

  if (shown == NULL || self->role == CG_TABLE_SIDE)
    return shown == self->roots;
  return shown->aggregate->profile_set == self->roots->aggregate->profile_set;
}

/* Whether the new rows are those on show, with what their file has gained since. */
static gboolean
extends_shown_rows (CgTable *self)
{
  return cg_table_get_shown (self) != NULL && self->role != CG_TABLE_SIDE
         && !continues_shown_rows (self)
         && cg_document_has_grown (cg_view_get_models (self)->document);
}

/* The functions mostly keep their ids as a file grows, and only so many others are searched for. */
static void
carry_open_rows (CgTable *self, CgTrie *open)
{
  const CgProfileSet *old = cg_table_get_shown (self)->aggregate->profile_set;
  const CgProfileSet *new = self->roots->aggregate->profile_set;
  g_auto (CgTrie) shown = { 0 };
  g_auto (CgIds) nodes = { 0 };
  guint n_searches = 0;

  cg_outline_note_open (cg_row_model_get_outline (self->model), &shown);
  for (gsize i = 0; i < shown.nodes.len; i++)
    {
      CgTrieNode node = shown.nodes.data[i];
      guint32 parent =
          node.parent != CG_NONE && nodes.data != NULL ? nodes.data[node.parent] : CG_NONE;
      g_autoptr (CgFunctionKey) key =
          node.key < old->functions.len ? cg_profile_set_dup_key (old, node.key) : NULL;

      if (key != NULL && !cg_profile_set_has_key (new, node.key, key))
        node.key = n_searches++ < MAX_SEARCHES ? cg_profile_set_find_function (new, key) : CG_NONE;
      cg_vec_push (&nodes, cg_trie_child (open, parent, node.key));
    }
}

/* A search opens rows by itself. When it ends, the rows that were open before it are open again. */
static void
plan_open_rows (CgTable *self, CgOutlinePlan *plan)
{
  gboolean continues = continues_shown_rows (self);
  CgTrie *open = &self->open_before_search;

  if (!continues || !self->shows_search)
    cg_trie_clear (open);
  if (continues && !self->shows_search)
    cg_outline_note_open (cg_row_model_get_outline (self->model), open);
  else if (extends_shown_rows (self) && !self->shows_search)
    carry_open_rows (self, open);
  if (plan->search != NULL)
    return;
  for (gsize i = 0; i < open->nodes.len; i++)
    cg_trie_child (&plan->open, open->nodes.data[i].parent, open->nodes.data[i].key);
  plan->opens_heaviest =
      !continues && !extends_shown_rows (self) && self->role == CG_TABLE_TOP_DOWN;
}

/* The top-down tree opens the way to every hit, so the heaviest can be far from view. A new search
 * therefore selects that, unless the selection is at or below a hit already. */
static gboolean
wants_heaviest_hit (CgTable *self, const CgSearch *search, const CgSelection *selection)
{
  if (self->role != CG_TABLE_TOP_DOWN || !self->is_search_new || search == NULL
      || cg_search_hits (search, selection->function))
    return FALSE;
  for (gsize i = 0; i < selection->path.len && selection->direction == CG_TOP_DOWN; i++)
    if (cg_search_hits (search, selection->path.data[i]))
      return FALSE;
  return TRUE;
}

/* Whether a filter may have changed the paths, as by hiding functions on them. */
static gboolean
may_have_other_paths (CgTable *self)
{
  const CgRowSet *shown = cg_table_get_shown (self);

  return cg_query_reshapes (self->roots->aggregate->query)
         || (shown != NULL && cg_query_reshapes (shown->aggregate->query));
}

/* Has the job open the way to the window's selection. */
static void
plan_path_to_selection (CgTable *self, Request *request)
{
  const CgSelection *selection =
      cg_navigation_get_selection (cg_view_get_models (self)->navigation);
  const CgIds *path = cg_selection_get_path (selection, cg_table_get_direction (self));

  if (wants_heaviest_hit (self, request->common.plan.search, selection))
    request->wants_hit = TRUE;
  else if (cg_table_is_call_tree (self) && path != NULL)
    {
      cg_ids_assign (&request->common.plan.path, path);
      if (may_have_other_paths (self))
        request->if_path_is_gone = selection->function;
    }
  else if (cg_table_is_call_tree (self))
    request->wanted = selection->function;
  else if (self->role == CG_TABLE_FUNCTIONS && selection->function != CG_NONE
           && !selection->is_cycle)
    cg_vec_push (&request->common.plan.path, selection->function);
}

void
cg_table_rebuild (CgTable *self)
{
  CgModels *models = cg_view_get_models (self);
  const CgOutline *outline = cg_row_model_get_outline (self->model);
  guint metric = self->fixed_metric != CG_CHOSEN_METRIC
                     ? self->fixed_metric
                     : cg_navigation_get_metric (models->navigation);
  Request request = { .wanted = CG_NONE, .if_path_is_gone = CG_NONE };
  gboolean stays_on_group;

  self->is_rebuild_due = FALSE;
  /* Rows of older data are about to be replaced. */
  if (self->roots == NULL || self->roots->aggregate != cg_document_get_aggregate (models->document))
    return;
  /* Rows that are still being opened must be open in the new outline too, so the rebuild waits for
   * them. */
  if (self->openings.length > 0 && continues_shown_rows (self))
    {
      cg_job_cancel (&self->outline_job);
      self->is_rebuild_due = TRUE;
      return;
    }
  cg_table_cancel_openings (self);

  cg_table_read_cursor (self);
  cg_table_header_drop_lost_sort (self, metric);
  request.revision = cg_row_model_get_revision (self->model);
  request.common = cg_table_request_new (self, self->roots, metric);
  plan_open_rows (self, &request.common.plan);
  if (continues_shown_rows (self) && !self->is_selection_new)
    request.marks = cg_saved_marks_new (outline, cg_table_get_marks (self));
  stays_on_group = request.marks != NULL && cg_table_get_shown (self) == self->roots
                   && is_group_at (outline, cg_table_get_marks (self)->current);
  if (!stays_on_group)
    plan_path_to_selection (self, &request);
  cg_job_start (&self->outline_job, &job, self, &request);
}

gboolean
cg_table_is_rebuilding (const CgTable *self)
{
  return self->is_rebuild_due || cg_job_is_running (&self->outline_job);
}

void
cg_table_set_whole (CgTable *self, gint64 whole)
{
  if (whole == self->cells->whole)
    return;
  self->cells->whole = whole;
  if (cg_table_get_shown (self) == NULL)
    return;
  measure_rows (self, cg_table_get_shown (self));
  cg_cell_context_refresh (self->cells);
}
