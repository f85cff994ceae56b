/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/graph/cg-graph-view.h"

#include "app/state/cg-models.h"
#include "app/views/graph/cg-graph-drawing.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "report/cg-describe.h"

#include <math.h>

#define MARGIN 16
#define MIN_SCALE 0.1
#define MAX_SCALE 3.0
#define MIN_READABLE_SCALE 0.75

struct _CgGraphView
{
  CgView parent_instance;

  CgCanvas *canvas;
  GtkLabel *trouble;
  GtkLabel *caption;
  GtkSpinButton *levels;
  GtkSpinButton *least;
  GtkSpinButton *most;
  CgGraphLayout *layout;
  CgJobSlot job;
  CgFunctionId centre;
  double scale;
  gboolean is_picking; /* set while this view selects a node, which keeps `centre` */
};

G_DEFINE_FINAL_TYPE (CgGraphView, cg_graph_view, CG_TYPE_VIEW)

/* Returns the position of the layout's origin in the widget. A graph that is smaller than the
 * widget is centred. */
static double
get_origin (CgGraphView *self, GtkOrientation axis)
{
  double size = (axis == GTK_ORIENTATION_HORIZONTAL ? self->layout->size.x : self->layout->size.y)
                * self->scale;

  return MAX ((gtk_widget_get_size (GTK_WIDGET (self->canvas), axis) - size) / 2, MARGIN)
         - cg_canvas_get_scroll (self->canvas, axis);
}

static CgPoint
to_layout (CgGraphView *self, double x, double y)
{
  return (CgPoint){ (x - get_origin (self, GTK_ORIENTATION_HORIZONTAL)) / self->scale,
                    (y - get_origin (self, GTK_ORIENTATION_VERTICAL)) / self->scale };
}

/* Sets the scale, and scrolls so that @point of the layout lies at (@x, @y) in the widget. */
static void
set_scale (CgGraphView *self, double scale, CgPoint point, double x, double y)
{
  self->scale = CLAMP (scale, MIN_SCALE, MAX_SCALE);
  cg_canvas_set_extent (self->canvas, self->layout->size.x * self->scale + 2 * MARGIN,
                        self->layout->size.y * self->scale + 2 * MARGIN);
  cg_canvas_set_scroll (self->canvas, GTK_ORIENTATION_HORIZONTAL,
                        MARGIN + point.x * self->scale - x);
  cg_canvas_set_scroll (self->canvas, GTK_ORIENTATION_VERTICAL, MARGIN + point.y * self->scale - y);
}

static void
fit (CgGraphView *self, double least_scale)
{
  double width = gtk_widget_get_width (GTK_WIDGET (self->canvas));
  double height = gtk_widget_get_height (GTK_WIDGET (self->canvas));

  if (self->layout != NULL && self->layout->subgraph->nodes.len > 0)
    set_scale (self,
               CLAMP (MIN ((width - 2 * MARGIN) / self->layout->size.x,
                           (height - 2 * MARGIN) / self->layout->size.y),
                      least_scale, 1),
               self->layout->centres[0], width / 2, height / 2);
}

static void
resize (gpointer owner)
{
  fit (owner, MIN_READABLE_SCALE);
}

static void
draw (gpointer owner, const CgPainter *painter)
{
  CgGraphView *self = owner;
  CgPoint corner;

  if (self->layout == NULL)
    return;
  corner = to_layout (self, 0, 0);
  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (
      painter->snapshot,
      &GRAPHENE_POINT_INIT (round (-corner.x * self->scale), round (-corner.y * self->scale)));
  gtk_snapshot_scale (painter->snapshot, self->scale, self->scale);
  cg_graph_drawing_paint (painter, self->layout, cg_view_get_models (self),
                          &GRAPHENE_RECT_INIT (corner.x, corner.y, painter->width / self->scale,
                                               painter->height / self->scale));
  gtk_snapshot_restore (painter->snapshot);
}

static guint32
find_node (CgGraphView *self, double x, double y)
{
  for (guint32 node = 0; self->layout != NULL && node < self->layout->subgraph->nodes.len; node++)
    {
      graphene_rect_t box = cg_graph_drawing_get_box (self->layout, node);
      CgPoint point = to_layout (self, x, y);

      if (graphene_rect_contains_point (&box, &GRAPHENE_POINT_INIT (point.x, point.y)))
        return node;
    }
  return CG_NONE;
}

static guint32
find_selected (CgGraphView *self)
{
  for (guint32 node = 0; self->layout != NULL && node < self->layout->subgraph->nodes.len; node++)
    if (cg_subgraph_get_function (self->layout->subgraph, node)
        == cg_navigation_get_selection (cg_view_get_models (self)->navigation)->function)
      return node;
  return CG_NONE;
}

static char *
describe_node (CgGraphView *self, guint32 node)
{
  const CgSubgraph *graph = self->layout->subgraph;
  const CgModels *models = cg_view_get_models (self);
  g_autofree char *name = cg_document_dup_name (models->document, graph->functions->aggregate,
                                                cg_subgraph_get_function (graph, node));
  g_autofree char *cost = cg_describe_row (graph->functions, graph->nodes.data[node].row,
                                           graph->metric, cg_document_get_style (models->document));

  return g_strdup_printf ("%s, %s", name, cost);
}

static void
hover (gpointer owner, double x, double y)
{
  CgGraphView *self = owner;
  guint32 node = x >= 0 ? find_node (self, x, y) : CG_NONE;
  g_autofree char *text = NULL;

  node = node != CG_NONE ? node : find_selected (self);
  text = node != CG_NONE ? describe_node (self, node) : NULL;
  gtk_label_set_text (self->caption, text ?: "");
  cg_widget_set_label (self->canvas, text ?: _ ("Call Graph"));
}

typedef struct
{
  CgRequest common;
  CgFunctionId centre;
  CgSubgraphLimits limits;
  CgPoint node_size;
} Request;

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return cg_graph_layout_new (cg_subgraph_new (request->common.rows, request->centre,
                                               request->common.metric, request->limits,
                                               cancellable),
                              request->node_size, cancellable, error);
}

static void
deliver (gpointer owner, gpointer layout, const GError *error)
{
  CgGraphView *self = owner;

  cg_job_clear (&self->layout, cg_graph_layout_free);
  self->layout = layout;
  gtk_label_set_text (self->trouble, error != NULL ? error->message
                                     : self->layout->subgraph->nodes.len == 0
                                         ? _ ("The selected function has no cost here")
                                         : "");
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  resize (self);
  hover (self, -1, -1);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_graph_layout_free,
                               deliver };

static void
load (CgGraphView *self)
{
  const CgModels *models = cg_view_get_models (self);
  CgPainter painter = cg_painter_new (GTK_WIDGET (self), NULL);
  CgSubgraphLimits limits = { gtk_spin_button_get_value_as_int (self->levels),
                              gtk_spin_button_get_value (self->least) / 100,
                              gtk_spin_button_get_value_as_int (self->most) };

  if (models != NULL && cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS) != NULL)
    cg_job_start (
        &self->job, &job, self,
        (&(Request){ cg_models_new_request (
                         models, cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS)),
                     self->centre, limits, cg_graph_drawing_get_node_size (&painter) }));
}

static gboolean
pick (CgGraphView *self, guint32 node, gboolean recentres)
{
  CgModels *models = cg_view_get_models (self);
  CgViewState *view_state;

  if (node == CG_NONE
      || !cg_document_is_about (models->document, self->layout->subgraph->functions->aggregate))
    return FALSE;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (view_state, cg_subgraph_get_function (self->layout->subgraph, node));
  self->is_picking = TRUE;
  cg_navigation_go (models->navigation, view_state);
  self->is_picking = FALSE;
  if (recentres)
    {
      self->centre = cg_navigation_get_selection (models->navigation)->function;
      load (self);
    }
  return TRUE;
}

static gboolean
click (gpointer owner, double x, double y, int n_presses)
{
  return pick (owner, find_node (owner, x, y), n_presses == 2);
}

static void
drag (gpointer owner, const CgDrag *drag)
{
  CgCanvas *canvas = ((CgGraphView *) owner)->canvas;

  cg_canvas_set_scroll (canvas, GTK_ORIENTATION_HORIZONTAL,
                        cg_canvas_get_scroll (canvas, GTK_ORIENTATION_HORIZONTAL) - drag->step_x);
  cg_canvas_set_scroll (canvas, GTK_ORIENTATION_VERTICAL,
                        cg_canvas_get_scroll (canvas, GTK_ORIENTATION_VERTICAL) - drag->step_y);
}

static void
zoom (gpointer owner, double factor, double x, double y)
{
  CgGraphView *self = owner;

  if (self->layout != NULL)
    set_scale (self, self->scale * factor, to_layout (self, x, y), x, y);
}

/* An arrow key goes to the nearest node in its direction. */
static gboolean
press_key (gpointer owner, guint key, gboolean is_shifted)
{
  CgGraphView *self = owner;
  CgPoint way = { (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                  (key == GDK_KEY_Down) - (key == GDK_KEY_Up) };
  guint32 from = find_selected (self);
  guint32 nearest = CG_NONE;
  double least = G_MAXDOUBLE;

  if (key == GDK_KEY_Return)
    return pick (self, from, TRUE);
  if (from == CG_NONE || (way.x == 0 && way.y == 0))
    return FALSE;
  for (guint32 node = 0; node < self->layout->subgraph->nodes.len; node++)
    {
      CgPoint to = { self->layout->centres[node].x - self->layout->centres[from].x,
                     self->layout->centres[node].y - self->layout->centres[from].y };
      double along = to.x * way.x + to.y * way.y;
      double distance = along + fabs (to.x * way.y + to.y * way.x) * (way.x != 0 ? 8 : 0.2);

      if (along > 1 && distance < least)
        {
          least = distance;
          nearest = node;
        }
    }
  if (pick (self, nearest, FALSE))
    {
      graphene_rect_t box = cg_graph_drawing_get_box (self->layout, nearest);

      cg_canvas_reveal (self->canvas, GTK_ORIENTATION_HORIZONTAL, box.origin.x * self->scale,
                        (box.origin.x + box.size.width) * self->scale + 2 * MARGIN);
      cg_canvas_reveal (self->canvas, GTK_ORIENTATION_VERTICAL, box.origin.y * self->scale,
                        (box.origin.y + box.size.height) * self->scale + 2 * MARGIN);
    }
  return TRUE;
}

static gboolean
is_on_selection (gpointer owner)
{
  return find_selected (owner) != CG_NONE;
}

static const CgCanvasHandlers handlers = {
  draw, resize, click, hover, drag, zoom, .key = press_key, .is_on_selection = is_on_selection
};

static void
cg_graph_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgGraphView *self = CG_GRAPH_VIEW (view);
  gboolean moves = (changes & CG_CHANGE_SELECTION) && !self->is_picking;

  if (moves)
    self->centre = cg_navigation_get_selection (models->navigation)->function;
  if (moves || (changes & (CG_CHANGE_FUNCTIONS | CG_CHANGE_METRIC)))
    load (self);
  hover (self, -1, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static gboolean
cg_graph_view_obey (CgView *view, CgViewCommand command)
{
  CgGraphView *self = CG_GRAPH_VIEW (view);

  if (command == CG_COMMAND_FOCUS)
    return gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (command == CG_COMMAND_ZOOM_FIT)
    fit (self, MIN_SCALE);
  else if (command == CG_COMMAND_ZOOM_IN || command == CG_COMMAND_ZOOM_OUT)
    zoom (self, command == CG_COMMAND_ZOOM_IN ? 1.25 : 0.8,
          gtk_widget_get_width (GTK_WIDGET (self->canvas)) / 2.0,
          gtk_widget_get_height (GTK_WIDGET (self->canvas)) / 2.0);
  return command >= CG_COMMAND_ZOOM_IN;
}

static void
cg_graph_view_dispose (GObject *object)
{
  cg_job_cancel (&CG_GRAPH_VIEW (object)->job);
  cg_job_clear (&CG_GRAPH_VIEW (object)->layout, cg_graph_layout_free);
  G_OBJECT_CLASS (cg_graph_view_parent_class)->dispose (object);
}

static void
cg_graph_view_class_init (CgGraphViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_graph_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_graph_view_update;
  CG_VIEW_CLASS (class)->obey = cg_graph_view_obey;
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/graph/cg-graph-view");
  CG_BIND (class, CgGraphView, canvas);
  CG_BIND (class, CgGraphView, trouble);
  CG_BIND (class, CgGraphView, caption);
  CG_BIND (class, CgGraphView, levels);
  CG_BIND (class, CgGraphView, least);
  CG_BIND (class, CgGraphView, most);
  CG_BIND_CALLBACK (class, load);
}

static void
cg_graph_view_init (CgGraphView *self)
{
  self->scale = 1;
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_canvas_set_handlers (self->canvas, &handlers, self);
}
