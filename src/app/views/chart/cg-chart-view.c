/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/chart/cg-chart-view.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-models.h"
#include "app/views/chart/cg-chart-drawing.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"

#include <math.h>

#define MIN_VISIBLE_TIME 20 /* nanoseconds */
#define N_OPEN_LANES 6

struct _CgChartView
{
  CgView parent_instance;

  CgCanvas *canvas;
  GtkLabel *caption;
  GtkLabel *arguments;
  GtkWidget *longest_button;
  GtkWidget *unzoom_button;
  CgChartDrawing drawing;
  CgJobSlot job;
  CgDrag brush; /* while a range is being dragged out */
  gboolean is_brushing;
};

G_DEFINE_FINAL_TYPE (CgChartView, cg_chart_view, CG_TYPE_VIEW)

/* Brings the drawing up to date with the widget and the models, and returns it. Returns NULL while
 * there is no chart. */
static CgChartDrawing *
get_drawing (CgChartView *self)
{
  CgChartDrawing *drawing = &self->drawing;
  CgRange zoom;

  if (drawing->chart == NULL)
    return NULL;
  zoom = cg_navigation_get_view_state (cg_view_get_models (self)->navigation)->time_zoom;
  drawing->time = zoom.from < zoom.until ? zoom : drawing->chart->extent;
  drawing->width = gtk_widget_get_width (GTK_WIDGET (self->canvas));
  drawing->scroll = cg_canvas_get_scroll (self->canvas, GTK_ORIENTATION_VERTICAL);
  drawing->row_height = round (cg_painter_new (GTK_WIDGET (self), NULL).line_height * 1.15);
  return drawing;
}

static void
update_extent (CgChartView *self)
{
  cg_canvas_set_extent (
      self->canvas, 0,
      cg_chart_drawing_get_top (get_drawing (self), self->drawing.chart->lanes.len, CG_NONE) + 6);
}

static void
draw (gpointer owner, const CgPainter *painter)
{
  CgChartView *self = owner;

  if (get_drawing (self) != NULL)
    cg_chart_drawing_paint (&self->drawing, painter, cg_view_get_models (self));
  if (self->is_brushing)
    cg_paint_rect (painter, cg_faded (cg_painter_get_accent (painter), 0.25F),
                   MIN (self->brush.start_x, self->brush.x), 0,
                   fabs (self->brush.x - self->brush.start_x), painter->height);
}

/* Zooming */

static void
show_time (CgChartView *self, double from, double length)
{
  CgModels *models = cg_view_get_models (self);
  CgRange extent = self->drawing.chart->extent;
  gint64 whole = extent.until - extent.from;
  gint64 shown = CLAMP (length, MIN (MIN_VISIBLE_TIME, whole), whole);
  CgViewState *view_state = cg_navigation_edit (models->navigation);

  view_state->time_zoom.from = CLAMP (from, extent.from, extent.until - shown);
  view_state->time_zoom.until =
      shown < whole ? view_state->time_zoom.from + shown : view_state->time_zoom.from;
  cg_navigation_shift (models->navigation, view_state);
}

static void
zoom (gpointer owner, double factor, double x, double y)
{
  const CgChartDrawing *drawing = get_drawing (owner);
  double length = drawing != NULL ? (drawing->time.until - drawing->time.from) / factor : 0;

  if (drawing != NULL)
    show_time (owner, cg_chart_drawing_get_time (drawing, x) - length * x / MAX (drawing->width, 1),
               length);
}

static void
pan (gpointer owner, double pixels)
{
  const CgChartDrawing *drawing = get_drawing (owner);
  double length = drawing != NULL ? drawing->time.until - drawing->time.from : 0;

  if (drawing != NULL)
    show_time (owner, drawing->time.from + round (pixels * length / MAX (drawing->width, 1)),
               length);
}

static void
drag (gpointer owner, const CgDrag *drag)
{
  CgChartView *self = owner;
  const CgChartDrawing *drawing = get_drawing (self);

  self->brush = *drag;
  self->is_brushing = drag->is_shifted && !drag->has_ended;
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (drawing != NULL && drag->is_shifted && drag->has_ended)
    cg_navigation_set_range (
        cg_view_get_models (self)->navigation,
        (CgRange){ cg_chart_drawing_get_time (drawing, MIN (drag->start_x, drag->x)),
                   cg_chart_drawing_get_time (drawing, MAX (drag->start_x, drag->x)) + 1 });
  else if (drawing != NULL && !drag->is_shifted)
    {
      cg_canvas_set_scroll (self->canvas, GTK_ORIENTATION_VERTICAL, drawing->scroll - drag->step_y);
      pan (self, -drag->step_x);
    }
}

/* The current call */

static char *
describe_item (CgChartView *self, CgChartItem item)
{
  const CgChartCall *call = cg_chart_drawing_get_call (&self->drawing, item);
  const CgAggregate *aggregate = self->drawing.chart->aggregate;
  g_autofree char *name = NULL;
  g_autofree char *length = NULL;
  g_autofree char *start = NULL;

  if (call == NULL)
    return cg_excerpt (self->drawing.chart->lanes.data[item.lane].title, CG_EXCERPT_NAME);
  name = cg_document_dup_name (cg_view_get_models (self)->document, aggregate,
                               aggregate->call_tree->functions[call->node]);
  length = cg_units_format (&cg_time_metric, call->end - call->start, CG_STYLE_PLAIN);
  start = cg_units_format (&cg_time_metric, call->start, CG_STYLE_PLAIN);
  return g_strdup_printf (_ ("%s, %s long, at %s"), name, length, start);
}

static void
hover (gpointer owner, double x, double y)
{
  CgChartView *self = owner;
  CgChartItem item =
      get_drawing (self) != NULL ? cg_chart_drawing_find (&self->drawing, x, y) : CG_NO_CHART_ITEM;
  g_autofree char *text =
      item.lane != CG_NONE || self->drawing.current.lane != CG_NONE
          ? describe_item (self, item.lane != CG_NONE ? item : self->drawing.current)
          : NULL;

  gtk_label_set_text (
      self->caption, text ?: _ ("Ctrl+scroll zooms, dragging pans, and Shift+drag sets the range"));
  if (item.lane == CG_NONE)
    cg_widget_set_label (self->canvas, text ?: _ ("Flame Chart"));
}

static void
show_arguments (CgChartView *self)
{
  const CgChart *chart = self->drawing.chart;
  const CgChartCall *call = cg_chart_drawing_get_call (&self->drawing, self->drawing.current);
  const char *arguments = call != NULL ? cg_chart_get_arguments (
                              chart, chart->lanes.data[self->drawing.current.lane].track, call)
                                       : NULL;
  g_autofree char *text = cg_excerpt (arguments, CG_EXCERPT_PARAGRAPH);

  gtk_label_set_text (self->arguments, text);
  gtk_widget_set_visible (GTK_WIDGET (self->arguments), text != NULL);
}

static void
set_current (CgChartView *self, CgChartItem item)
{
  double top = cg_chart_drawing_get_top (get_drawing (self), item.lane, item.depth);

  self->drawing.current = item;
  show_arguments (self);
  cg_canvas_reveal (self->canvas, GTK_ORIENTATION_VERTICAL, top - 2 * self->drawing.row_height,
                    top + 3 * self->drawing.row_height);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  hover (self, -1, -1);
}

static void
zoom_to (CgChartView *self, const CgChartCall *call)
{
  show_time (self, call->start - (call->end - call->start) * 0.25, (call->end - call->start) * 1.5);
}

/* Makes @item the current one, and selects a call's function. With @activates, it zooms to a call,
 * or folds or unfolds a lane. Returns whether a function was selected. */
static gboolean
pick (CgChartView *self, CgChartItem item, gboolean activates)
{
  CgModels *models = cg_view_get_models (self);
  const CgChartCall *call = cg_chart_drawing_get_call (&self->drawing, item);
  const CgAggregate *aggregate = self->drawing.chart->aggregate;
  g_auto (CgIds) path = { 0 };

  if (item.lane == CG_NONE || !cg_document_is_about (models->document, aggregate))
    return FALSE;
  if (call == NULL && activates)
    {
      self->drawing.is_folded[item.lane] = !self->drawing.is_folded[item.lane];
      update_extent (self);
    }
  if (call != NULL)
    {
      cg_call_tree_get_path (aggregate->call_tree, call->node, &path);
      cg_navigation_select (models->navigation, aggregate->call_tree->functions[call->node], &path,
                            CG_TOP_DOWN);
      if (activates)
        zoom_to (self, call);
      else if (call->end < self->drawing.time.from || call->start > self->drawing.time.until)
        show_time (self, call->start, self->drawing.time.until - self->drawing.time.from);
    }
  set_current (self, item);
  return call != NULL;
}

static gboolean
click (gpointer owner, double x, double y, int n_presses)
{
  CgChartItem item;

  if (get_drawing (owner) == NULL)
    return FALSE;
  item = cg_chart_drawing_find (get_drawing (owner), x, y);
  return pick (owner, item, item.depth == CG_NONE || n_presses == 2);
}

/* The first call of a row that reaches past @time, or else its last. */
static CgChartItem
find_near (const CgChart *chart, guint32 lane, guint32 depth, gint64 time)
{
  const CgChartRow *row = &chart->lanes.data[lane].rows.data[depth];
  gsize index = cg_chart_row_find (row, time + 1);

  return row->len > 0 ? (CgChartItem){ lane, depth, MIN (index, row->len - 1) } : CG_NO_CHART_ITEM;
}

static CgChartItem
find_neighbour (const CgChartDrawing *drawing, guint key)
{
  const CgChart *chart = drawing->chart;
  CgChartItem item = drawing->current;
  const CgChartCall *call = cg_chart_drawing_get_call (drawing, item);
  gint64 time = call != NULL ? MAX (call->start, drawing->time.from) : drawing->time.from;
  guint32 next_depth = item.depth + 1;

  if (item.lane == CG_NONE)
    return (CgChartItem){ 0, CG_NONE };
  if (key == GDK_KEY_Up && call != NULL)
    return item.depth > 0 ? find_near (chart, item.lane, item.depth - 1, time)
                          : (CgChartItem){ item.lane, CG_NONE };
  if (key == GDK_KEY_Up)
    return (CgChartItem){ item.lane - 1, CG_NONE };
  if (key == GDK_KEY_Down && !drawing->is_folded[item.lane]
      && next_depth < chart->lanes.data[item.lane].rows.len)
    return find_near (chart, item.lane, next_depth, time);
  if (key == GDK_KEY_Down)
    return (CgChartItem){ item.lane + 1 < chart->lanes.len ? item.lane + 1 : CG_NONE, CG_NONE };
  item.index += key == GDK_KEY_Right ? 1 : -1;
  return call != NULL && item.index < chart->lanes.data[item.lane].rows.data[item.depth].len
             ? item
             : CG_NO_CHART_ITEM;
}

static gboolean
press_key (gpointer owner, guint key, gboolean is_shifted)
{
  const CgChartDrawing *drawing = get_drawing (owner);

  if (drawing == NULL || drawing->chart->lanes.len == 0
      || (key != GDK_KEY_Return && (key < GDK_KEY_Left || key > GDK_KEY_Down)))
    return FALSE;
  pick (owner, key == GDK_KEY_Return ? drawing->current : find_neighbour (drawing, key),
        key == GDK_KEY_Return);
  return TRUE;
}

static gboolean
is_on_selection (gpointer owner)
{
  const CgChartDrawing *drawing = get_drawing (owner);
  const CgChartCall *call =
      drawing != NULL ? cg_chart_drawing_get_call (drawing, drawing->current) : NULL;

  return call != NULL
         && drawing->chart->aggregate->call_tree->functions[call->node]
                == cg_navigation_get_selection (cg_view_get_models (owner)->navigation)->function;
}

static const CgCanvasHandlers handlers = { draw,  NULL,      click,
                                           hover, drag,      zoom,
                                           pan,   press_key, .is_on_selection = is_on_selection };

/* Scrolls and zooms to the call that the view state names, if it names one. Zooming replaces the
 * view state, so nothing may read that afterwards. */
static void
show_wanted_call (CgChartView *self)
{
  const CgModels *models = cg_view_get_models (self);
  const CgViewState *view_state = cg_navigation_get_view_state (models->navigation);
  const CgChart *chart = self->drawing.chart;

  for (guint32 lane = 0;
       chart != NULL && chart->aggregate == cg_document_get_aggregate (models->document)
       && lane < chart->lanes.len;
       lane++)
    for (guint32 depth = 0; chart->lanes.data[lane].track == view_state->call_track
                            && depth < chart->lanes.data[lane].rows.len;
         depth++)
      {
        const CgChartRow *row = &chart->lanes.data[lane].rows.data[depth];

        for (gsize i = cg_chart_row_find (row, view_state->call_time);
             i < row->len && row->data[i].start <= view_state->call_time; i++)
          if (row->data[i].start == view_state->call_time
              && chart->aggregate->call_tree->functions[row->data[i].node]
                     == cg_navigation_get_selection (models->navigation)->function)
            {
              self->drawing.is_folded[lane] = FALSE;
              update_extent (self);
              set_current (self, (CgChartItem){ lane, depth, i });
              zoom_to (self, &row->data[i]);
              return;
            }
      }
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_chart_new (((CgRequest *) data)->aggregate, cancellable);
}

static void
drop_chart (CgChartView *self)
{
  g_clear_pointer (&self->drawing.system, cg_system_code_free);
  g_clear_pointer (&self->drawing.is_folded, g_free);
  cg_job_clear (&self->drawing.chart, cg_chart_free);
  self->drawing.current = CG_NO_CHART_ITEM;
}

/* A lane that was there before stays as the user left it. */
static guint8 *
choose_folds (CgChartView *self, const CgChart *chart)
{
  const CgChart *old = self->drawing.chart;
  guint8 *is_folded = cg_bulk_new (guint8, chart->lanes.len);
  g_autoptr (GHashTable) old_folds = g_hash_table_new (g_str_hash, g_str_equal);

  if (old != NULL && cg_document_continues (cg_view_get_models (self)->document, old->aggregate)
      && cg_query_equal (old->aggregate->query, chart->aggregate->query))
    for (gsize lane = 0; lane < old->lanes.len; lane++)
      g_hash_table_insert (old_folds, old->lanes.data[lane].title, &self->drawing.is_folded[lane]);
  for (gsize lane = 0; lane < chart->lanes.len; lane++)
    {
      const guint8 *was_folded = g_hash_table_lookup (old_folds, chart->lanes.data[lane].title);

      is_folded[lane] = was_folded != NULL ? *was_folded : lane >= N_OPEN_LANES;
    }
  return is_folded;
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  CgChartView *self = owner;
  CgChart *chart = result;
  guint8 *is_folded = choose_folds (self, chart);

  drop_chart (self);
  self->drawing.chart = chart;
  self->drawing.system =
      cg_system_code_new (chart->aggregate->profile_set, chart->aggregate->query);
  self->drawing.is_folded = is_folded;
  update_extent (self);
  hover (self, -1, -1);
  show_arguments (self);
  show_wanted_call (self);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_chart_free, deliver };

static void
cg_chart_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgChartView *self = CG_CHART_VIEW (view);

  if ((changes & CG_CHANGE_DATA)
      && cg_navigation_has_page (models->navigation, CG_PAGE_FLAME_CHART))
    cg_models_start_job (models, &self->job, &job, self, NULL);
  if (changes & CG_CHANGE_SELECTION)
    show_wanted_call (self);
  gtk_widget_set_visible (self->longest_button,
                          cg_document_get_aggregate (models->document)->has_stats
                              && cg_navigation_get_selection (models->navigation)->function
                                     != CG_NONE);
  gtk_widget_set_visible (self->unzoom_button,
                          cg_navigation_get_view_state (models->navigation)->time_zoom.from
                              < cg_navigation_get_view_state (models->navigation)->time_zoom.until);
  if (changes & (CG_CHANGE_SELECTION | CG_CHANGE_LOOKS | CG_CHANGE_SEARCH | CG_CHANGE_ZOOM))
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

/* Goes to the next call in time that matches the search, or with a @step of -1 to the previous
 * one. */
static void
go_to_hit (CgChartView *self, int step)
{
  const CgSearch *search = cg_search_model_get_result (cg_view_get_models (self)->search);
  const CgChart *chart = self->drawing.chart;
  const CgChartCall *call = cg_chart_drawing_get_call (&self->drawing, self->drawing.current);
  gint64 now = call != NULL ? call->start : self->drawing.time.from - 1;
  gint64 nearest = G_MAXINT64;
  CgChartItem found = CG_NO_CHART_ITEM;

  for (guint32 lane = 0;
       search != NULL && search->aggregate == chart->aggregate && lane < chart->lanes.len; lane++)
    for (guint32 depth = 0;
         !self->drawing.is_folded[lane] && depth < chart->lanes.data[lane].rows.len; depth++)
      {
        const CgChartRow *row = &chart->lanes.data[lane].rows.data[depth];
        gsize first = cg_chart_row_find (row, now);

        for (gsize i = MIN (first, row->len - 1);
             i < row->len && (row->data[i].start - now) * step < nearest; i += step)
          if ((row->data[i].start - now) * step > 0
              && cg_search_hits (search, chart->aggregate->call_tree->functions[row->data[i].node]))
            {
              nearest = (row->data[i].start - now) * step;
              found = (CgChartItem){ lane, depth, i };
            }
      }
  pick (self, found, TRUE);
}

static gboolean
cg_chart_view_obey (CgView *view, CgViewCommand command)
{
  CgChartView *self = CG_CHART_VIEW (view);

  if (command == CG_COMMAND_FOCUS)
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  else if (get_drawing (self) == NULL)
    return FALSE;
  else if (command == CG_COMMAND_NEXT_HIT || command == CG_COMMAND_PREVIOUS_HIT)
    go_to_hit (self, command == CG_COMMAND_NEXT_HIT ? 1 : -1);
  else if (command == CG_COMMAND_ZOOM_FIT)
    show_time (self, 0, G_MAXINT64 / 2.0);
  else
    zoom (self, command == CG_COMMAND_ZOOM_IN ? 2 : 0.5, self->drawing.width / 2, 0);
  return TRUE;
}

static void
cg_chart_view_dispose (GObject *object)
{
  cg_job_cancel (&CG_CHART_VIEW (object)->job);
  drop_chart (CG_CHART_VIEW (object));
  G_OBJECT_CLASS (cg_chart_view_parent_class)->dispose (object);
}

static void
cg_chart_view_class_init (CgChartViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_chart_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_chart_view_update;
  CG_VIEW_CLASS (class)->obey = cg_chart_view_obey;
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/chart/cg-chart-view");
  CG_BIND (class, CgChartView, canvas);
  CG_BIND (class, CgChartView, caption);
  CG_BIND (class, CgChartView, arguments);
  CG_BIND (class, CgChartView, longest_button);
  CG_BIND (class, CgChartView, unzoom_button);
}

static void
cg_chart_view_init (CgChartView *self)
{
  self->drawing.current = CG_NO_CHART_ITEM;
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_canvas_set_handlers (self->canvas, &handlers, self);
}
