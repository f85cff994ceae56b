#include "analysis/cg-paths.h"
#include "app/table/cg-table-private.h"

#define ROWS_BELOW_CURRENT 3

G_DEFINE_FINAL_TYPE (CgTable, cg_table, CG_TYPE_VIEW)

static CgDirection
get_direction (const CgTable *self)
{
  return self->role == CG_TABLE_BOTTOM_UP ? CG_BOTTOM_UP : CG_TOP_DOWN;
}

static gboolean
is_call_tree (const CgTable *self)
{
  return self->role == CG_TABLE_TOP_DOWN || self->role == CG_TABLE_BOTTOM_UP;
}

CgOrder
cg_table_get_order (const CgTable *self, guint metric)
{
  CgColumn column = cg_table_column_resolve (&(CgTableColumn){ self->sort_column }, metric);

  return (CgOrder){ column, self->is_ascending };
}

/* The current row */

/* GTK 4.8 has no call for this, only an action of the list inside the view. */
static void
scroll_to (CgTable *self, guint32 position)
{
  if (self->model->n_announced > 0)
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->view)),
                                "list.scroll-to-item", "u",
                                MIN (position, self->model->n_announced - 1));
}

static void
show_current (CgTable *self)
{
  guint32 position = self->model->current;
  CgCell *cell;

  if (position != CG_NONE && position >= self->model->n_announced)
    return;
  if (self->wants_scroll)
    {
      scroll_to (self, position != CG_NONE ? position + ROWS_BELOW_CURRENT : 0);
      scroll_to (self, position != CG_NONE ? position : 0);
    }
  cell = self->wants_focus ? cg_cell_context_find (self->cells, position != CG_NONE ? position : 0)
                           : NULL;
  if (cell != NULL)
    {
      gtk_widget_grab_focus (gtk_widget_get_parent (gtk_widget_get_parent (GTK_WIDGET (cell))));
      self->wants_focus = FALSE;
    }
  self->wants_scroll = FALSE;
}

static gboolean
has_focus (CgTable *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
}

static void
set_current (CgTable *self, guint32 position)
{
  cg_row_model_set_current (self->model, position);
  self->wants_scroll = TRUE;
  self->wants_focus |= has_focus (self);
  show_current (self);
}

static void
publish_current (CgTable *self)
{
  CgState *state = cg_view_get_state (self);
  const CgOutlineItem *item = cg_row_model_get (self->model, self->model->current);
  CgSpot *spot;

  if (self->role == CG_TABLE_SIDE || item == NULL || item->rows->functions[item->row] == CG_NONE
      || !cg_state_is_about (state, item->rows->merged))
    return;
  spot = cg_state_edit (state);
  cg_spot_select (spot, item->rows->functions[item->row]);
  spot->selection.is_cycle = (item->rows->flags[item->row] & CG_ROW_CYCLE) != 0;
  spot->selection.direction = get_direction (self);
  if (is_call_tree (self))
    cg_outline_get_path (self->model->outline, self->model->current, &spot->selection.path);
  self->is_picking = TRUE;
  cg_state_shift (state, spot);
  self->is_picking = FALSE;
}

void
cg_table_move_to (CgTable *self, guint32 position)
{
  set_current (self, position);
  publish_current (self);
}

void
cg_table_activate (CgTable *self, guint32 position)
{
  CgState *state = cg_view_get_state (self);
  const CgOutlineItem *item = cg_row_model_get (self->model, position);

  if (item == NULL || !cg_state_is_about (state, item->rows->merged))
    return;
  if (item->rows->lines != NULL && state->pages[CG_PAGE_SOURCE])
    cg_state_show (state, CG_PAGE_SOURCE);
  else if (item->rows->labels != NULL || item->rows->lines != NULL)
    cg_table_set_open (self, position, !item->is_open, FALSE);
  else
    cg_state_visit (state, item->rows->functions[item->row]);
}

static guint32
find_cycle (const CgOutline *outline, CgFunctionId member)
{
  for (guint32 i = 0; i < outline->items.len; i++)
    {
      const CgOutlineItem *item = &outline->items.data[i];
      g_autoptr (CgRows) members = item->rows->flags[item->row] & CG_ROW_CYCLE
                                       ? cg_rows_expand (item->rows, item->row)
                                       : NULL;

      if (members != NULL && cg_rows_find (members, member) != CG_NONE)
        return i;
    }
  return CG_NONE;
}

/* The row of the selection among those that show, or CG_NONE. */
static guint32
find_selection (const CgTable *self, const CgSelection *selection)
{
  CgFunctionId function = selection->function;
  const CgIds *path =
      is_call_tree (self) ? cg_selection_get_path (selection, get_direction (self)) : NULL;

  if (selection->is_cycle && cg_table_get_shown (self)->labels != NULL)
    return find_cycle (self->model->outline, function);
  return cg_outline_find_path (self->model->outline, path ?: &(CgIds){ &function, 1, 1 });
}

/* Building the outline */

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
  gtk_label_set_text (self->empty_label, self->shows_search ? _("No matching functions") : compares && rows->n > 0 ? _("No changes") : self->when_empty ?: _("Nothing to show"));
}

static guint32
find_hit (const CgTable *self, guint32 start, int step)
{
  const CgSearch *search = self->cells->state->search;
  const CgOutline *outline = self->model->outline;

  for (gsize i = 0; outline != NULL && search != NULL && i < outline->items.len; i++)
    {
      guint32 position = (start + outline->items.len + step * (gssize) i) % outline->items.len;
      const CgOutlineItem *item = &outline->items.data[position];

      if (item->rows->merged == search->merged
          && cg_search_hits (search, item->rows->functions[item->row]))
        return position;
    }
  return CG_NONE;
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
  self->wants_focus |= has_focus (self);
  /* The old columns may name a metric that the new rows lack. */
  self->cells->model = NULL;
  cg_table_header_update (self, rows, result->metric);
  self->cells->state = state;
  self->cells->metric = result->metric;
  self->shows_search = result->has_search;
  /* Rows that fall off the end lose their widgets; moving those to the top first is far cheaper. */
  if (result->outline->items.len < self->model->n_announced)
    scroll_to (self, 0);
  cg_row_model_set_outline (self->model, result->outline);
  if (position < self->model->n_announced)
    scroll_to (self, position);
  self->cells->model = self->model;
  describe_rows (self);
  cg_cell_context_refresh (self->cells);

  if (self->role == CG_TABLE_SIDE || !cg_state_is_about (state, rows->merged))
    set_current (self, CG_NONE);
  else if (state->spot->selection.function == CG_NONE && result->outline->items.len > 0)
    cg_table_move_to (self, 0);
  else if (position == CG_NONE && result->has_search && find_hit (self, 0, 1) != CG_NONE)
    cg_table_move_to (self, find_hit (self, 0, 1));
  else
    set_current (self, state->spot->selection.is_cycle
                           ? find_selection (self, &state->spot->selection)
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
  const CgIds *path = cg_selection_get_path (selection, get_direction (self));
  Request request;

  /* Rows of older data are about to be replaced. */
  if (self->roots == NULL || self->roots->merged != state->merged)
    return;
  request =
      make_request (self, self->roots,
                    self->fixed_metric != CG_CHOSEN_METRIC ? self->fixed_metric : state->metric);
  plan_open_rows (self, &request.plan);
  if (is_call_tree (self) && path != NULL)
    cg_ids_assign (&request.plan.path, path);
  else if (is_call_tree (self))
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
    publish_current (self);
}

/* The view */

static void
cg_table_update (CgView *view, CgState *state, CgChanges changes)
{
  CgTable *self = CG_TABLE (view);
  CgRows *shown = cg_table_get_shown (self);
  gboolean follows = self->role != CG_TABLE_SIDE;
  gboolean is_stale = (changes & (CG_CHANGE_METRIC | (follows ? CG_CHANGE_SEARCH : 0)))
                      || (shown != self->roots && !cg_job_is_running (&self->outline_job));

  if (!is_stale && follows && (changes & CG_CHANGE_SELECTION) && !self->is_picking
      && self->roots != NULL)
    {
      guint32 position = shown == self->roots && !cg_job_is_running (&self->outline_job)
                             ? find_selection (self, &state->spot->selection)
                             : CG_NONE;

      is_stale = position == CG_NONE;
      if (!is_stale)
        set_current (self, position);
    }
  if (is_stale)
    cg_table_rebuild (self);
  if (shown != NULL && (changes & CG_CHANGE_COLUMNS))
    cg_table_header_update (self, shown, self->cells->metric);
  if (changes & CG_CHANGE_LOOKS)
    cg_cell_context_refresh (self->cells);
}

static gboolean
cg_table_obey (CgView *view, CgViewCommand command)
{
  CgTable *self = CG_TABLE (view);
  int step = command == CG_COMMAND_NEXT_HIT ? 1 : -1;
  guint32 hit;

  if (command == CG_COMMAND_FOCUS)
    {
      self->wants_focus = self->wants_scroll = TRUE;
      show_current (self);
      return TRUE;
    }
  if ((command != CG_COMMAND_NEXT_HIT && command != CG_COMMAND_PREVIOUS_HIT)
      || cg_table_get_shown (self) == NULL)
    return FALSE;
  hit = find_hit (self,
                  self->model->current != CG_NONE ? MAX ((gint64) self->model->current + step, -1)
                                                        + self->model->outline->items.len
                                                  : 0,
                  step);
  if (hit != CG_NONE)
    cg_table_move_to (self, hit);
  return TRUE;
}

static gboolean
cg_table_get_listing (CgView *view, CgListing *listing)
{
  CgTable *self = CG_TABLE (view);
  CgRows *shown = cg_table_get_shown (self);

  if (shown != NULL)
    *listing = (CgListing){ shown, cg_table_get_order (self, self->cells->metric),
                            self->cells->is_tree && shown->lines == NULL };
  return shown != NULL;
}

void
cg_table_set_rows (CgTable *self, CgRows *rows)
{
  if (rows == self->roots)
    return;
  cg_job_cancel (&self->outline_job);
  cg_job_clear (&self->roots, cg_rows_unref);
  self->roots = rows != NULL ? cg_rows_ref (rows) : NULL;
  if (rows == NULL)
    {
      cg_job_cancel (&self->opening_job);
      cg_row_model_set_outline (self->model, NULL);
    }
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    cg_table_rebuild (self);
}

static void
cg_table_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (cg_table_parent_class)->map (widget);
  cg_table_update (CG_VIEW (widget), cg_view_get_state (widget), 0);
}

void
cg_table_set_role (CgTable *self, CgTableRole role)
{
  self->role = role;
}

void
cg_table_set_metric (CgTable *self, guint metric)
{
  gboolean has_changed = metric != self->fixed_metric;

  self->fixed_metric = metric;
  if (has_changed && gtk_widget_get_mapped (GTK_WIDGET (self))
      && (self->roots == NULL || metric == CG_CHOSEN_METRIC
          || metric < self->roots->merged->metrics.list.len))
    cg_table_rebuild (self);
}

void
cg_table_set_texts (CgTable *self, const char *title, const char *when_empty)
{
  g_free (self->title);
  g_free (self->when_empty);
  self->title = g_strdup (title);
  self->when_empty = g_strdup (when_empty);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
}

CgRowModel *
cg_table_get_model (CgTable *self)
{
  return self->model;
}

GtkColumnView *
cg_table_get_column_view (CgTable *self)
{
  return self->view;
}

static void
cg_table_dispose (GObject *object)
{
  CgTable *self = CG_TABLE (object);

  cg_job_cancel (&self->outline_job);
  cg_job_cancel (&self->opening_job);
  g_clear_handle_id (&self->width_source, g_source_remove);
  self->cells->model = NULL;
  self->is_setting_header = TRUE;
  G_OBJECT_CLASS (cg_table_parent_class)->dispose (object);
}

static void
cg_table_finalize (GObject *object)
{
  CgTable *self = CG_TABLE (object);

  cg_job_clear (&self->roots, cg_rows_unref);
  cg_cell_context_unref (self->cells);
  g_object_unref (self->model);
  g_object_unref (self->actions);
  cg_trie_clear (&self->open_before_search);
  cg_vec_clear (&self->columns);
  g_free (self->title);
  g_free (self->when_empty);
  G_OBJECT_CLASS (cg_table_parent_class)->finalize (object);
}

static void
cg_table_class_init (CgTableClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_table_dispose;
  G_OBJECT_CLASS (class)->finalize = cg_table_finalize;
  GTK_WIDGET_CLASS (class)->map = cg_table_map;
  CG_VIEW_CLASS (class)->update = cg_table_update;
  CG_VIEW_CLASS (class)->obey = cg_table_obey;
  CG_VIEW_CLASS (class)->get_listing = cg_table_get_listing;
  cg_view_class_set_template (class, "table/cg-table");
  CG_BIND (class, CgTable, view);
  CG_BIND (class, CgTable, empty_label);
}

static void
cg_table_init (CgTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->role = CG_TABLE_SIDE;
  self->fixed_metric = CG_CHOSEN_METRIC;
  self->model = cg_row_model_new ();
  self->cells = cg_cell_context_new (self->model);
  self->actions = g_simple_action_group_new ();
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (self->actions));
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (self->model));
  g_signal_connect_object (self->model, "picked", G_CALLBACK (publish_current), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->model, "filled", G_CALLBACK (show_current), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (cg_table_activate), self);
  cg_table_header_init (self);
  cg_table_input_init (self);
}
