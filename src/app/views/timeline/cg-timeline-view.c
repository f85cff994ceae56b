/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/timeline/cg-timeline-view.h"

#include "app/state/cg-models.h"
#include "app/views/timeline/cg-timeline-legend.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"

#include <math.h>

#define HANDLE_REACH 6
#define STEPS_PER_LENGTH 50
#define MIN_SPAN 1000

struct _CgTimelineView
{
  CgView parent_instance;

  GtkButton *toggle;
  CgCanvas *canvas;
  GtkWidget *zoom_buttons;
  GtkWidget *unzoom_button;
  GtkWidget *legend_window;
  GtkListBox *legend;
  CgTimelineDrawing drawing;
  CgJobSlot timeline_job;
  CgJobSlot share_job;
  CgQuery *asked_query; /* what the timeline was last asked for, without its range */
  CgRange span;         /* what the user has zoomed to; the timeline on screen may lag behind */
  gboolean wants_parts; /* It has been open, and so needs more than the totals. */
  guint resize_source;

  gboolean is_dragging;
  double anchor; /* the end of the range that stays while it is dragged */
  double pointer;
};

G_DEFINE_FINAL_TYPE (CgTimelineView, cg_timeline_view, CG_TYPE_VIEW)

static double
get_width (CgTimelineView *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self->canvas)), 1);
}

static gboolean
takes_range (CgTimelineView *self)
{
  return self->drawing.timeline != NULL
         && cg_profile_has_times (self->drawing.timeline->aggregate->sides[0].profile);
}

static double
to_x (CgTimelineView *self, gint64 time)
{
  const CgTimeline *timeline = self->drawing.timeline;

  return cg_timeline_drawing_get_share (timeline, MIN (time, timeline->length)) * get_width (self);
}

static gint64
to_time (CgTimelineView *self, double x)
{
  CgRange span = self->drawing.timeline->span;
  gint64 length = span.until - span.from;
  /* The time is rounded to the power of ten that one pixel can resolve. */
  double grain = pow (10, MAX (floor (log10 (length / get_width (self))), 0));

  return round ((span.from + x / get_width (self) * length) / grain) * grain;
}

static void
draw (gpointer owner, const CgPainter *painter)
{
  CgTimelineView *self = owner;
  CgRange range = cg_navigation_get_range (cg_view_get_models (self)->navigation);
  float edges[2];

  if (self->drawing.timeline == NULL)
    return;
  edges[0] = self->is_dragging ? MIN (self->anchor, self->pointer) : to_x (self, range.from);
  edges[1] = self->is_dragging ? MAX (self->anchor, self->pointer) : to_x (self, range.until);
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    edges[i] = CLAMP (edges[i], -HANDLE_REACH, painter->width + HANDLE_REACH);
  cg_timeline_drawing_paint (&self->drawing, painter,
                             self->is_dragging || !cg_range_is_whole (range) ? edges : NULL);
}

/* Zooming */

static void load_timeline (CgTimelineView *self);

static CgRange
get_span (CgTimelineView *self)
{
  return (CgRange){ self->span.from, MIN (self->span.until, self->drawing.timeline->length) };
}

static void
show_span (CgTimelineView *self, double from, double length)
{
  gint64 whole = self->drawing.timeline->length;
  gint64 shown = length < whole ? MAX (length, MIN (MIN_SPAN, whole)) : whole;
  gint64 start = from < whole - shown ? MAX (from, 0) : whole - shown;
  CgRange span = shown < whole ? (CgRange){ start, start + shown } : CG_WHOLE_RANGE;

  if (span.from == self->span.from && span.until == self->span.until)
    return;
  self->span = span;
  load_timeline (self);
}

static void
zoom (gpointer owner, double factor, double x, double y)
{
  CgTimelineView *self = owner;
  double share = x / get_width (self);
  double length;

  if (self->drawing.timeline == NULL)
    return;
  length = get_span (self).until - get_span (self).from;
  show_span (self, self->span.from + share * (length - length / factor), length / factor);
}

static void
pan (gpointer owner, double pixels)
{
  CgTimelineView *self = owner;
  double length;

  if (self->drawing.timeline == NULL)
    return;
  length = get_span (self).until - get_span (self).from;
  show_span (self, self->span.from + pixels / get_width (self) * length, length);
}

/* Zooming in goes to the range first, if that is narrower than what shows. */
static gboolean
cg_timeline_view_obey (CgView *view, CgViewCommand command)
{
  CgTimelineView *self = CG_TIMELINE_VIEW (view);
  CgRange range = cg_navigation_get_range (cg_view_get_models (self)->navigation);
  double range_length;

  if (self->drawing.timeline == NULL || command < CG_COMMAND_ZOOM_IN)
    return FALSE;
  range_length = MIN (range.until, self->drawing.timeline->length) - range.from;
  if (command == CG_COMMAND_ZOOM_FIT)
    show_span (self, 0, INFINITY);
  else if (command == CG_COMMAND_ZOOM_IN && range_length > 0
           && 1.25 * range_length < get_span (self).until - get_span (self).from)
    show_span (self, range.from - 0.1 * range_length, 1.2 * range_length);
  else
    zoom (self, command == CG_COMMAND_ZOOM_IN ? 2 : 0.5, get_width (self) / 2, 0);
  return TRUE;
}

static void
on_zoom_clicked (CgTimelineView *self, GtkWidget *button)
{
  cg_timeline_view_obey (CG_VIEW (self), button == self->unzoom_button ? CG_COMMAND_ZOOM_FIT
                                         : gtk_widget_get_prev_sibling (button) == NULL
                                             ? CG_COMMAND_ZOOM_IN
                                             : CG_COMMAND_ZOOM_OUT);
}

/* The range */

static void
set_range (CgTimelineView *self, gint64 from, gint64 until)
{
  if (from < until)
    cg_navigation_set_range (
        cg_view_get_models (self)->navigation,
        (CgRange){ from, until < self->drawing.timeline->length ? until : G_MAXINT64 });
}

/* Returns the end that stays fixed in a drag from @x: the range's other edge if @x is on a handle,
 * and otherwise @x itself. */
static double
find_anchor (CgTimelineView *self, double x)
{
  CgRange range = cg_navigation_get_range (cg_view_get_models (self)->navigation);
  double left = to_x (self, range.from);
  double right = to_x (self, range.until);

  if (cg_range_is_whole (range) || MIN (fabs (x - left), fabs (x - right)) > HANDLE_REACH)
    return x;
  return fabs (x - left) < fabs (x - right) ? right : left;
}

static void
drag (gpointer owner, const CgDrag *drag)
{
  CgTimelineView *self = owner;

  if (!self->is_dragging && (drag->is_shifted || !takes_range (self)))
    {
      pan (self, -drag->step_x);
      return;
    }
  if (!self->is_dragging)
    self->anchor = find_anchor (self, drag->start_x);
  self->pointer = CLAMP (drag->x, 0, get_width (self));
  self->is_dragging = !drag->has_ended;
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (drag->has_ended)
    set_range (self, MAX (to_time (self, MIN (self->anchor, self->pointer)), 0),
               MAX (self->anchor, self->pointer) < to_x (self, G_MAXINT64)
                   ? to_time (self, MAX (self->anchor, self->pointer))
                   : G_MAXINT64);
}

static void
hover (gpointer owner, double x, double y)
{
  CgTimelineView *self = owner;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas), !takes_range (self) ? NULL
                                                              : find_anchor (self, x) != x
                                                                  ? "ew-resize"
                                                                  : "text");
}

/* The arrow keys move the range, or with Shift only its end. The page keys pan. */
static gboolean
press_key (gpointer owner, guint key, gboolean is_shifted)
{
  CgTimelineView *self = owner;
  CgRange range = cg_navigation_get_range (cg_view_get_models (self)->navigation);
  gint64 length, step;

  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    {
      pan (self, get_width (self) / (key == GDK_KEY_Page_Down ? 2 : -2));
      return TRUE;
    }
  if (!takes_range (self) || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return FALSE;
  length = self->drawing.timeline->length;
  step = MAX (to_time (self, get_width (self) / STEPS_PER_LENGTH) - to_time (self, 0), 1)
         * (key == GDK_KEY_Right ? 1 : -1);
  if (cg_range_is_whole (range))
    set_range (self, to_time (self, 0), to_time (self, 0) + 5 * ABS (step));
  else if (is_shifted)
    set_range (self, range.from, MIN (range.until, length) + step);
  else
    {
      step = CLAMP (step, -range.from, length - MIN (range.until, length));
      set_range (self, range.from + step, MIN (range.until, length) + step);
    }
  return TRUE;
}

/* Bands */

static gboolean
select_band (CgTimelineView *self, guint band)
{
  const CgTimeline *timeline = self->drawing.timeline;
  CgModels *models = cg_view_get_models (self);

  if (band >= timeline->bands.len || timeline->bands.data[band].function == CG_NONE
      || !cg_document_is_about (models->document, timeline->aggregate))
    return FALSE;
  cg_navigation_select (models->navigation, timeline->bands.data[band].function, NULL, CG_TOP_DOWN);
  return TRUE;
}

static guint
find_band (CgTimelineView *self, double x, double y)
{
  CgPainter painter = cg_painter_new (GTK_WIDGET (self->canvas), NULL);

  return cg_timeline_drawing_find_band (&self->drawing, &painter, x, y);
}

static gboolean
click (gpointer owner, double x, double y, int n_presses)
{
  CgTimelineView *self = owner;

  if (n_presses == 2 && takes_range (self))
    set_range (self, 0, G_MAXINT64);
  return self->drawing.timeline != NULL && select_band (self, find_band (self, x, y));
}

static char *
describe_activity (CgTimelineView *self, const char *time, guint point, double y)
{
  CgPainter painter = cg_painter_new (GTK_WIDGET (self->canvas), NULL);
  const CgLane *lane = cg_timeline_drawing_find_lane (&self->drawing, &painter, y);

  if (lane == NULL)
    return g_strdup_printf (_ ("%s: %.1f busy threads"), time,
                            self->drawing.timeline->activity->busy.points[point]);
  return g_strdup_printf (_ ("%s at %s: %.0f%% running, %.0f%% waiting"), lane->title, time,
                          100 * lane->running.points[point], 100 * lane->waiting.points[point]);
}

static char *
describe (gpointer owner, double x, double y)
{
  CgTimelineView *self = owner;
  const CgTimeline *timeline = self->drawing.timeline;
  guint point = CLAMP (x / get_width (self) * CG_SERIES_POINTS, 0, CG_SERIES_POINTS - 1);
  guint band = timeline != NULL ? find_band (self, x, y) : CG_NONE;
  g_autofree char *time = NULL;
  g_autofree char *total = NULL;
  g_autofree char *name = NULL;
  g_autofree char *part = NULL;

  if (timeline == NULL || self->is_dragging)
    return NULL;
  time = cg_units_format (&(CgMetric){ .unit = timeline->clock, .scale = 1 }, to_time (self, x),
                          CG_STYLE_COMPACT);
  if (timeline->activity != NULL)
    return describe_activity (self, time, point, y);
  total = cg_timeline_drawing_format (&self->drawing, timeline->totals[CG_AFTER].points[point]);
  if (band == CG_NONE)
    return g_strdup_printf ("%s: %s", time, total);
  name = cg_timeline_legend_name_band (timeline, cg_view_get_models (self), band);
  part =
      cg_timeline_drawing_format (&self->drawing, timeline->bands.data[band].series.points[point]);
  return g_strdup_printf ("%s: %s\n%s: %s", time, total, name, part);
}

static void
on_legend_activated (CgTimelineView *self, GtkListBoxRow *row)
{
  if (self->drawing.timeline != NULL)
    select_band (self, gtk_list_box_row_get_index (row));
}

static gboolean
show_legend (gpointer data)
{
  CgTimelineView *self = data;
  const CgTimeline *timeline = self->drawing.timeline;
  gboolean is_open = gtk_widget_get_height (GTK_WIDGET (self->canvas)) >= CG_TIMELINE_OPEN_HEIGHT;
  gboolean compares = timeline != NULL && cg_aggregate_is_comparison (timeline->aggregate);

  g_clear_handle_id (&self->resize_source, g_source_remove);
  if (is_open && !self->wants_parts)
    {
      self->wants_parts = TRUE;
      if (self->asked_query != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
        load_timeline (self);
    }
  gtk_button_set_icon_name (self->toggle, is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_widget_set_visible (self->zoom_buttons, gtk_widget_get_height (GTK_WIDGET (self->canvas))
                                                  >= 1.5 * CG_TIMELINE_OPEN_HEIGHT);
  gtk_widget_set_visible (self->legend_window,
                          is_open && timeline != NULL && (compares || !timeline->has_lanes));
  if (gtk_widget_get_visible (self->legend_window))
    cg_timeline_legend_fill (self->legend, &self->drawing, cg_view_get_models (self));
  return G_SOURCE_REMOVE;
}

static void
resize (gpointer owner)
{
  CgTimelineView *self = owner;

  if (self->resize_source == 0)
    self->resize_source = g_idle_add (show_legend, self);
}

static gboolean
is_on_selection (gpointer owner)
{
  const CgTimeline *timeline = ((CgTimelineView *) owner)->drawing.timeline;
  CgFunctionId selected =
      cg_navigation_get_selection (cg_view_get_models (owner)->navigation)->function;

  for (gsize band = 0; timeline != NULL && band < timeline->bands.len; band++)
    if (timeline->bands.data[band].function == selected)
      return TRUE;
  return FALSE;
}

static const CgCanvasHandlers handlers = { draw,
                                           resize,
                                           click,
                                           hover,
                                           drag,
                                           zoom,
                                           pan,
                                           .key = press_key,
                                           .describe = describe,
                                           .is_on_selection = is_on_selection };

/* Loading */

typedef struct
{
  CgRequest common;
  CgRange span;
  gboolean wants_parts;
} Request;

static gpointer
run_timeline (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return (request->wants_parts ? cg_timeline_new : cg_timeline_new_totals) (
      request->common.aggregate, request->common.metric, request->span, cancellable);
}

static gpointer
run_share (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;

  return request->function != CG_NONE
             ? cg_timeline_new_share (request->aggregate, request->metric, ((Request *) data)->span,
                                      request->function, cancellable)
             : NULL;
}

static void
deliver_share (gpointer owner, gpointer share, const GError *error)
{
  CgTimelineView *self = owner;

  g_free (self->drawing.share);
  self->drawing.share = share;
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static const CgJobKind share_job = { run_share, cg_request_clear, g_free, deliver_share };

static void
load_share (CgTimelineView *self)
{
  const CgModels *models = cg_view_get_models (self);
  const CgTimeline *timeline = self->drawing.timeline;

  if (timeline != NULL && cg_document_is_about (models->document, timeline->aggregate))
    cg_job_start (&self->share_job, &share_job, self,
                  (&(Request){ { cg_aggregate_ref (timeline->aggregate), NULL,
                                 cg_navigation_get_selection (models->navigation)->function,
                                 timeline->metric },
                               timeline->span }));
}

static void
deliver_timeline (gpointer owner, gpointer timeline, const GError *error)
{
  CgTimelineView *self = owner;

  cg_job_clear (&self->drawing.timeline, cg_timeline_free);
  self->drawing.timeline = timeline;
  deliver_share (self, NULL, NULL);
  load_share (self);
  show_legend (self);
}

static const CgJobKind timeline_job = { run_timeline, cg_request_clear,
                                        (GDestroyNotify) cg_timeline_free, deliver_timeline };

static void
load_timeline (CgTimelineView *self)
{
  gtk_widget_set_sensitive (self->unzoom_button, !cg_range_is_whole (self->span));
  cg_job_start (&self->timeline_job, &timeline_job, self,
                (&(Request){ cg_models_new_request (cg_view_get_models (self), NULL), self->span,
                             self->wants_parts }));
}

/* Remembers @query, and returns whether it needs a new timeline. A change of the range alone does
 * not. */
static gboolean
take_query (CgTimelineView *self, const CgQuery *query)
{
  g_autoptr (CgQuery) old = self->asked_query;

  self->asked_query = cg_query_copy (query);
  self->asked_query->counts_held = FALSE;
  self->asked_query->ranges[CG_AFTER] = self->asked_query->ranges[CG_BEFORE] = CG_WHOLE_RANGE;
  return old == NULL || !cg_query_equal (old, self->asked_query);
}

static void
cg_timeline_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgTimelineView *self = CG_TIMELINE_VIEW (view);
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  gboolean is_stale = (changes & CG_CHANGE_DATA) && take_query (self, aggregate->query);

  if ((changes & CG_CHANGE_PROFILE_SET)
      && (!cg_document_has_grown (models->document) || self->drawing.timeline == NULL))
    self->span = CG_WHOLE_RANGE;
  if ((is_stale || (changes & (CG_CHANGE_PROFILE_SET | CG_CHANGE_METRIC)))
      && cg_timeline_is_possible (aggregate))
    load_timeline (self);
  else if (changes & CG_CHANGE_SELECTION)
    load_share (self);
  self->drawing.style = cg_document_get_style (models->document);
  if (changes & CG_CHANGE_LOOKS)
    show_legend (self);
  if (changes & (CG_CHANGE_QUERY | CG_CHANGE_LOOKS))
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
drop_timeline (CgTimelineView *self)
{
  cg_job_cancel (&self->timeline_job);
  cg_job_cancel (&self->share_job);
  cg_job_clear (&self->drawing.timeline, cg_timeline_free);
  g_clear_pointer (&self->drawing.share, g_free);
  g_clear_pointer (&self->asked_query, cg_query_free);
}

/* The view is hidden for a profile without times, and must not keep the previous profile in memory
 * meanwhile. */
static void
cg_timeline_view_hide (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (cg_timeline_view_parent_class)->hide (widget);
  drop_timeline (CG_TIMELINE_VIEW (widget));
}

static void
cg_timeline_view_dispose (GObject *object)
{
  drop_timeline (CG_TIMELINE_VIEW (object));
  g_clear_handle_id (&CG_TIMELINE_VIEW (object)->resize_source, g_source_remove);
  G_OBJECT_CLASS (cg_timeline_view_parent_class)->dispose (object);
}

static void
cg_timeline_view_class_init (CgTimelineViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_timeline_view_dispose;
  GTK_WIDGET_CLASS (class)->hide = cg_timeline_view_hide;
  CG_VIEW_CLASS (class)->update = cg_timeline_view_update;
  CG_VIEW_CLASS (class)->obey = cg_timeline_view_obey;
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/timeline/cg-timeline-view");
  CG_BIND (class, CgTimelineView, toggle);
  CG_BIND (class, CgTimelineView, canvas);
  CG_BIND (class, CgTimelineView, zoom_buttons);
  CG_BIND (class, CgTimelineView, unzoom_button);
  CG_BIND_CALLBACK (class, on_zoom_clicked);
  CG_BIND (class, CgTimelineView, legend_window);
  CG_BIND (class, CgTimelineView, legend);
  CG_BIND_CALLBACK (class, on_legend_activated);
}

static void
cg_timeline_view_init (CgTimelineView *self)
{
  self->span = CG_WHOLE_RANGE;
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_canvas_set_handlers (self->canvas, &handlers, self);
  cg_widget_set_label (self->canvas,
                       _ ("Timeline. Arrows move the range, and Shift with arrows extends it."));
}
