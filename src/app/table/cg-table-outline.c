#include "analysis/cg-paths.h"
#include "app/table/cg-table-private.h"

typedef struct
{
  CgRows *roots;
  CgOutlineItem item; /* to open; its rows are `roots` */
  CgOutlinePlan plan;
  CgFunctionId wanted; /* to find a path to, or CG_NONE */
  CgTableColumns columns;
  guint metric;
} Request;

typedef struct
{
  CgOutline *outline;
  CgOutlineItem item;
  guint metric;
  gboolean has_search;
} Result;

static void
request_clear (gpointer data)
{
  Request *request = data;

  cg_rows_unref (request->roots);
  cg_outline_plan_clear (&request->plan);
  cg_vec_clear (&request->columns);
}

static void
result_free (gpointer result)
{
  g_clear_pointer (&((Result *) result)->outline, cg_outline_free);
  g_free (result);
}

/* Columns are worked out on first use, and that should not be in the main loop. */
static Result *
finish (const Request *request, CgOutline *outline)
{
  Result result = { outline, request->item, request->metric, request->plan.search != NULL };

  for (guint level = 0; level < outline->levels->len; level++)
    for (gsize i = 0; i < request->columns.len && ((CgRows *) outline->levels->pdata[level])->n > 0;
         i++)
      if (request->columns.data[i].column.measure < CG_MEASURE_NAME)
        cg_column_get_real (cg_table_column_resolve (&request->columns.data[i], request->metric),
                            outline->levels->pdata[level], 0);
  return g_memdup2 (&result, sizeof result);
}

static gpointer
run_outline (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  if (request->wanted != CG_NONE)
    cg_paths_find_in_tree (request->roots, request->wanted, request->metric, &request->plan.path,
                           cancellable);
  return finish (request, cg_outline_new (request->roots, &request->plan, cancellable));
}

static gpointer
run_opening (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  return finish (request, cg_outline_new_below (&request->item, &request->plan, cancellable));
}

static void
describe_rows (CgTable *self)
{
  CgRows *rows = cg_table_get_shown (self);
  const CgOutline *outline = self->model->outline;
  gboolean compares = cg_merged_is_comparison (rows->merged);
  const gint64 *costs = cg_rows_get_column (rows, CG_INCLUSIVE, CG_NET, self->cells->metric);

  /* Changes are small beside the total, so their bars are measured against the largest. */
  self->cells->bar_whole =
      compares ? 0 : cg_merged_get_whole (rows->merged, CG_NET, self->cells->metric);
  self->cells->is_tree = FALSE;
  for (guint32 row = 0; row < rows->n; row++)
    {
      self->cells->is_tree |= (rows->flags[row] & CG_ROW_HAS_CHILDREN) != 0;
      if (compares)
        self->cells->bar_whole = MAX (self->cells->bar_whole, cg_magnitude (costs[row]));
    }
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), outline->items.len == 0);
  if (self->shows_search)
    gtk_label_set_text (self->empty_label, _ ("No matching functions"));
  else if (compares && rows->n > 0)
    gtk_label_set_text (self->empty_label, _ ("No changes"));
  else
    gtk_label_set_text (self->empty_label, self->when_empty ?: _ ("Nothing to show"));
}

static void
deliver_outline (gpointer owner, gpointer data, const GError *error)
{
  CgTable *self = owner;
  g_autofree Result *result = data;
  CgState *state = cg_view_get_state (self);
  CgRows *rows = result->outline->levels->pdata[0];
  guint32 position = result->outline->revealed;

  cg_job_cancel (&self->opening_job);
  self->wants_focus |= cg_table_has_focus (self);
  /* The old columns may name a metric that the new rows lack. */
  self->cells->model = NULL;
  cg_table_header_update (self, rows, result->metric);
  self->cells->state = state;
  self->cells->metric = result->metric;
  self->shows_search = result->has_search;
  /* Rows that fall off the end lose their widgets; moving those to the top first is far cheaper. */
  if (result->outline->items.len < self->model->n_announced)
    cg_table_scroll_to (self, 0);
  cg_row_model_set_outline (self->model, result->outline);
  if (position < self->model->n_announced)
    cg_table_scroll_to (self, position);
  self->cells->model = self->model;
  describe_rows (self);
  cg_cell_context_refresh (self->cells);

  if (self->role == CG_TABLE_SIDE || !cg_state_is_about (state, rows->merged))
    cg_table_set_current (self, CG_NONE);
  else if (state->spot->selection.function == CG_NONE && result->outline->items.len > 0)
    cg_table_move_to (self, 0);
  else if (position == CG_NONE && result->has_search && cg_table_find_hit (self, 0, 1) != CG_NONE)
    cg_table_move_to (self, cg_table_find_hit (self, 0, 1));
  else
    cg_table_set_current (self, state->spot->selection.is_cycle
                                    ? cg_table_find_selection (self, &state->spot->selection)
                                    : position);
}

static void
deliver_opening (gpointer owner, gpointer data, const GError *error)
{
  CgTable *self = owner;
  Result *result = data;
  guint32 position = cg_outline_find (self->model->outline, &result->item);
  guint32 current = self->model->current;
  guint32 n_old = position != CG_NONE ? cg_outline_count_below (self->model->outline, position) : 0;

  if (position != CG_NONE)
    {
      if (current != CG_NONE && current > position)
        current =
            current > position + n_old ? current + result->outline->items.len - n_old : position;
      cg_outline_open (self->model->outline, position, result->outline);
      cg_row_model_announce (self->model);
      cg_row_model_set_current (self->model, current);
      cg_cell_context_refresh (self->cells);
    }
  result_free (result);
}

static const CgJobKind outline_job = { run_outline, request_clear, result_free, deliver_outline };
static const CgJobKind opening_job = { run_opening, request_clear, result_free, deliver_opening };

static Request
make_request (CgTable *self, CgRows *rows, guint metric)
{
  CgSearch *search = cg_view_get_state (self)->search;
  Request request = { cg_rows_ref (rows), .wanted = CG_NONE,
                      .columns = cg_table_columns_choose (rows, self->role, metric, G_MAXUINT),
                      .metric = metric };

  if (self->sort_column.metric != CG_CHOSEN_METRIC
      && self->sort_column.metric >= rows->merged->metrics.list.len)
    self->sort_column.metric = CG_CHOSEN_METRIC;
  request.plan.order = cg_table_get_order (self, metric);
  if (self->role != CG_TABLE_SIDE && search != NULL && search->merged == rows->merged)
    request.plan.search = cg_search_ref (search);
  return request;
}

/* A search opens rows by itself; when it ends, those of before are back. */
static void
plan_open_rows (CgTable *self, CgOutlinePlan *plan)
{
  const CgRows *shown = cg_table_get_shown (self);
  gboolean continues = shown != NULL && shown->merged->subject == self->roots->merged->subject
                       && self->role != CG_TABLE_SIDE;

  if (!continues || !self->shows_search)
    cg_trie_clear (&self->open_before_search);
  if (continues && !self->shows_search)
    cg_outline_note_open (self->model->outline, &self->open_before_search);
  for (gsize i = 0; i < self->open_before_search.nodes.len && plan->search == NULL; i++)
    cg_trie_child (&plan->open, self->open_before_search.nodes.data[i].parent,
                   self->open_before_search.nodes.data[i].key);
  plan->opens_heaviest = !continues && self->role == CG_TABLE_TOP_DOWN && plan->search == NULL;
}

void
cg_table_rebuild (CgTable *self)
{
  CgState *state = cg_view_get_state (self);
  const CgSelection *selection = &state->spot->selection;
  const CgIds *path = cg_selection_get_path (selection, cg_table_get_direction (self));
  Request request;

  /* Rows of older data are about to be replaced. */
  if (self->roots == NULL || self->roots->merged != state->merged)
    return;
  request =
      make_request (self, self->roots,
                    self->fixed_metric != CG_CHOSEN_METRIC ? self->fixed_metric : state->metric);
  plan_open_rows (self, &request.plan);
  if (cg_table_is_call_tree (self) && path != NULL)
    cg_ids_assign (&request.plan.path, path);
  else if (cg_table_is_call_tree (self))
    request.wanted = selection->function;
  else if (self->role == CG_TABLE_FUNCTIONS && selection->function != CG_NONE
           && !selection->is_cycle)
    cg_vec_push (&request.plan.path, selection->function);
  cg_job_start (&self->outline_job, &outline_job, self, &request);
}

void
cg_table_set_open (CgTable *self, guint32 position, gboolean is_open, gboolean opens_heaviest)
{
  const CgOutlineItem *item = cg_row_model_get (self->model, position);
  guint32 current = self->model->current;
  guint32 n_below;

  if (item == NULL || !(item->rows->flags[item->row] & CG_ROW_HAS_CHILDREN))
    return;
  if (is_open)
    {
      Request request = make_request (self, item->rows, self->cells->metric);

      request.item = *item;
      request.plan.opens_heaviest = opens_heaviest;
      cg_job_start (&self->opening_job, &opening_job, self, &request);
      return;
    }

  n_below = cg_outline_count_below (self->model->outline, position);
  cg_outline_close (self->model->outline, position);
  cg_row_model_set_current (self->model, current == CG_NONE || current <= position ? current
                                         : current > position + n_below ? current - n_below
                                                                        : position);
  cg_row_model_announce (self->model);
  cg_cell_context_refresh (self->cells);
  if (current > position && current <= position + n_below)
    cg_table_publish_current (self);
}
