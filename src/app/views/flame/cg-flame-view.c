/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/flame/cg-flame-view.h"

#include "analysis/layout/cg-flame.h"
#include "app/state/cg-models.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "report/cg-describe.h"

#include <math.h>

#define MARGIN 6
#define MIN_BOX_WIDTH 3.0
#define MIN_LABEL_WIDTH 28

struct _CgFlameView
{
  CgView parent_instance;

  CgCanvas *canvas;
  GtkLabel *caption;
  GtkWidget *legend;
  GtkWidget *shortened;
  GtkWidget *unzoom_button;
  CgFlame *flame;
  CgSystemCode *system;
  CgDirection direction; /* of `flame` */
  CgJobSlot job;
  guint32 current; /* the selection's box, or CG_NONE */
  gboolean
      stands_in; /* The selection is a path that has no box, and `current` only its function's. */
};

G_DEFINE_FINAL_TYPE (CgFlameView, cg_flame_view, CG_TYPE_VIEW)

static double
get_row_height (CgFlameView *self)
{
  return round (cg_painter_new (GTK_WIDGET (self), NULL).line_height * 1.15);
}

static double
get_width (CgFlameView *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self->canvas)) - 2 * MARGIN, 1);
}

static gboolean
shows_open_files (CgFlameView *self)
{
  return self->flame != NULL
         && cg_document_is_about (cg_view_get_models (self)->document, self->flame->aggregate);
}

static char *
name_box (CgFlameView *self, const CgFlameBox *box)
{
  g_autofree char *name = cg_document_dup_name (
      cg_view_get_models (self)->document, self->flame->aggregate, cg_flame_box_get_function (box));

  if (box->rows->flags[box->row] & CG_ROW_TRUNCATED)
    return g_strdup_printf ("%s [%s]", name, _ ("callers truncated"));
  return g_steal_pointer (&name);
}

static void
draw_box (CgFlameView *self, const CgPainter *painter, guint32 index, float y, float height)
{
  const CgModels *models = cg_view_get_models (self);
  const CgSearch *search = cg_search_model_get_result (models->search);
  const CgFlameBox *box = &self->flame->boxes.data[index];
  CgFunctionId function = cg_flame_box_get_function (box);
  float x = round (MARGIN + box->left * get_width (self));
  float width = MAX (round (MARGIN + box->right * get_width (self)) - x - 1, 1);
  gboolean is_selected = index == self->current && !self->stands_in;
  gboolean has_search = search != NULL && search->aggregate == self->flame->aggregate;
  gboolean is_dimmed =
      index < self->flame->n_ancestors || (has_search && !cg_search_hits (search, function));
  GdkRGBA ink = cg_rgba (cg_palette_ink (painter->scheme));

  if (box->rows == NULL)
    {
      cg_paint_hatched (painter, x, y, width, height);
      return;
    }
  cg_paint_rect (painter,
                 cg_rgba (is_dimmed ? cg_palette_neutral (painter->scheme)
                          : has_search && !cg_aggregate_is_comparison (self->flame->aggregate)
                              ? cg_palette_change (painter->scheme, 1)
                              : cg_palette_row (painter->scheme, self->system, box->rows, box->row,
                                                self->flame->metric)),
                 x, y, width, height);
  if (shows_open_files (self)
      && function == cg_navigation_get_selection (models->navigation)->function)
    cg_paint_outline (painter, is_selected ? ink : cg_faded (ink, 0.6F), is_selected ? 2 : 1, 0, x,
                      y, width, height);
  if (width >= MIN_LABEL_WIDTH)
    {
      g_autofree char *name = name_box (self, box);
      g_autofree char *change =
          cg_aggregate_is_comparison (self->flame->aggregate) && width > 6 * MIN_LABEL_WIDTH
              ? cg_column_format ((CgColumn){ CG_MEASURE_INCLUSIVE, CG_NET, self->flame->metric },
                                  box->rows, box->row,
                                  cg_document_get_style (models->document) | CG_STYLE_COMPACT)
              : NULL;
      float taken = change != NULL ? cg_paint_text (painter, change, CG_TEXT_SMALL | CG_TEXT_END,
                                                    ink, x, y, width - 4, height)
                                         + 8
                                   : 0;

      cg_paint_text (painter, name, CG_TEXT_SMALL | CG_TEXT_NAME,
                     is_dimmed ? cg_faded (ink, 0.75F) : ink, x + 4, y, width - 6 - taken, height);
    }
}

static void
draw (gpointer owner, const CgPainter *painter)
{
  CgFlameView *self = owner;
  double top = cg_canvas_get_scroll (self->canvas, GTK_ORIENTATION_VERTICAL) - MARGIN;
  double row_height = get_row_height (self);

  if (self->flame == NULL)
    return;
  if (self->flame->boxes.len == 0)
    cg_paint_text (painter, _ ("Nothing has a cost in this metric"), CG_TEXT_CENTRE,
                   cg_painter_get_dim (painter), 0, 0, painter->width, painter->height);
  for (guint32 depth = MAX (top, 0) / row_height;
       depth < cg_flame_count_depths (self->flame) && depth * row_height < top + painter->height;
       depth++)
    for (guint32 i = self->flame->depth_starts.data[depth];
         i < self->flame->depth_starts.data[depth + 1]; i++)
      draw_box (self, painter, i, depth * row_height - top, row_height - 1);
}

static guint32
find_box (CgFlameView *self, double x, double y)
{
  y += cg_canvas_get_scroll (self->canvas, GTK_ORIENTATION_VERTICAL) - MARGIN;
  return self->flame != NULL && x >= 0 && y >= 0 ? cg_flame_find_at (
             self->flame, y / get_row_height (self), (x - MARGIN) / get_width (self))
                                                 : CG_NONE;
}

static char *
describe_box (CgFlameView *self, guint32 index)
{
  const CgModels *models = cg_view_get_models (self);
  const CgFlameBox *box = &self->flame->boxes.data[index];
  g_autofree char *name = NULL;
  g_autofree char *cost = NULL;

  if (box->rows == NULL)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%u function too small to show; zoom in on its parent",
                     "%u functions too small to show; zoom in on their parent", box->row),
        box->row);
  name = name_box (self, box);
  cost = cg_describe_row (box->rows, box->row, self->flame->metric,
                          cg_document_get_style (models->document));
  return g_strdup_printf ("%s, %s", name, cost);
}

static void
hover (gpointer owner, double x, double y)
{
  CgFlameView *self = owner;
  guint32 index = find_box (self, x, y);
  g_autofree char *text = index != CG_NONE || self->current != CG_NONE
                              ? describe_box (self, index != CG_NONE ? index : self->current)
                              : NULL;

  gtk_label_set_text (self->caption,
                      text ?: _ ("Click a box to select it, and double-click to zoom"));
  if (index == CG_NONE)
    cg_widget_set_label (self->canvas, text ?: _ ("Flame Graph"));
}

static void
find_selection (CgFlameView *self)
{
  const CgSelection *selection =
      cg_navigation_get_selection (cg_view_get_models (self)->navigation);
  const CgIds *path = cg_selection_get_path (selection, self->direction);

  self->current =
      shows_open_files (self) && path != NULL ? cg_flame_find_path (self->flame, path) : CG_NONE;
  self->stands_in =
      self->current == CG_NONE && cg_selection_get_path (selection, CG_TOP_DOWN) != NULL;
  if (self->current == CG_NONE && shows_open_files (self))
    self->current = cg_flame_find_widest (self->flame, selection->function);
  if (self->current != CG_NONE)
    {
      double top = self->flame->boxes.data[self->current].depth * get_row_height (self);

      cg_canvas_reveal (self->canvas, GTK_ORIENTATION_VERTICAL, top - get_row_height (self),
                        top + 3 * get_row_height (self));
    }
  hover (self, -1, -1);
}

/* Selects the function of a box, and zooms to it if @zooms is set. A hatched box stands for its
 * parent. Returns whether a function was selected. */
static gboolean
pick (CgFlameView *self, guint32 index, gboolean zooms)
{
  CgModels *models = cg_view_get_models (self);
  CgViewState *view_state;

  if (index == CG_NONE || !shows_open_files (self))
    return FALSE;
  if (self->flame->boxes.data[index].rows == NULL)
    index = self->flame->boxes.data[index].parent;
  if (index == CG_NONE)
    return FALSE;

  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (view_state, cg_flame_box_get_function (&self->flame->boxes.data[index]));
  cg_flame_get_path (self->flame, index, &view_state->selection.path);
  view_state->selection.direction = self->direction;
  if (zooms)
    {
      cg_ids_assign (&view_state->zoom, &view_state->selection.path);
      view_state->zoom_direction = self->direction;
      cg_navigation_go (models->navigation, view_state);
    }
  else
    cg_navigation_shift (models->navigation, view_state);
  return TRUE;
}

static gboolean
click (gpointer owner, double x, double y, int n_presses)
{
  return pick (owner, find_box (owner, x, y), n_presses == 2);
}

static gboolean
zoom_out (CgFlameView *self, gboolean is_all_the_way)
{
  CgModels *models = cg_view_get_models (self);
  CgViewState *view_state;

  if (cg_view_state_get_zoom (cg_navigation_get_view_state (models->navigation), self->direction)
      == NULL)
    return FALSE;
  view_state = cg_navigation_edit (models->navigation);
  view_state->zoom.len = is_all_the_way ? 0 : view_state->zoom.len - 1;
  cg_navigation_go (models->navigation, view_state);
  return TRUE;
}

static void
zoom (gpointer owner, double factor, double x, double y)
{
  if (factor > 1)
    pick (owner, find_box (owner, x, y), TRUE);
  else
    zoom_out (owner, FALSE);
}

static guint32
find_neighbour (const CgFlameView *self, guint key)
{
  const CgFlameBox *boxes = self->flame->boxes.data;
  const CgFlameBox *box = &boxes[self->current];
  int step = key == GDK_KEY_Left ? -1 : 1;
  guint32 next;

  if (key == GDK_KEY_Up)
    return box->parent;
  if (key == GDK_KEY_Down)
    next = cg_flame_find_at (self->flame, box->depth + 1, box->left);
  else
    for (next = self->current + step; next < self->flame->boxes.len && boxes[next].rows == NULL;)
      next += step;
  return next < self->flame->boxes.len && boxes[next].rows != NULL
                 && boxes[next].depth == box->depth + (key == GDK_KEY_Down)
             ? next
             : CG_NONE;
}

static gboolean
press_key (gpointer owner, guint key, gboolean is_shifted)
{
  CgFlameView *self = owner;

  if (key == GDK_KEY_Return)
    return pick (self, self->current, TRUE);
  if (key < GDK_KEY_Left || key > GDK_KEY_Down || self->flame == NULL
      || self->flame->boxes.len == 0)
    return FALSE;
  pick (self, self->current != CG_NONE ? find_neighbour (self, key) : 0, FALSE);
  return TRUE;
}

typedef struct
{
  CgRequest common;
  double min_width;
} Request;

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;
  CgFlame *flame = cg_flame_new (request->rows, request->metric, &request->path,
                                 ((Request *) data)->min_width, cancellable);

  /* Painting and hovering need these columns, so they are worked out here and not in the main
   * loop. */
  for (guint i = 0; i < flame->levels->len && !g_cancellable_is_cancelled (cancellable); i++)
    cg_row_set_get_column (flame->levels->pdata[i], CG_INCLUSIVE, CG_NET, request->metric);
  return flame;
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  CgFlameView *self = owner;
  CgFlame *flame = result;

  if (self->flame == NULL || self->flame->aggregate != flame->aggregate)
    {
      g_clear_pointer (&self->system, cg_system_code_free);
      self->system = cg_system_code_new (flame->aggregate->profile_set, flame->aggregate->query);
    }
  cg_job_clear (&self->flame, cg_flame_free);
  self->flame = flame;
  gtk_widget_set_visible (self->legend, cg_aggregate_is_comparison (flame->aggregate));
  gtk_widget_set_visible (self->shortened, flame->is_shortened);
  cg_canvas_set_extent (self->canvas, 0,
                        cg_flame_count_depths (flame) * get_row_height (self) + 2 * MARGIN);
  if (cg_navigation_get_selection (cg_view_get_models (self)->navigation)->function == CG_NONE
      && flame->boxes.len > 0)
    pick (self, 0, FALSE);
  find_selection (self);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_flame_free, deliver };

static void
load (gpointer owner)
{
  CgFlameView *self = owner;
  const CgModels *models = cg_view_get_models (self);
  CgRowSet *roots = cg_document_get_rows (
      models->document, self->direction == CG_TOP_DOWN ? CG_STAGE_TOP_DOWN : CG_STAGE_BOTTOM_UP);
  Request request;

  if (roots == NULL || get_width (self) <= 1)
    return;
  request = (Request){ cg_models_new_request (models, roots), MIN_BOX_WIDTH / get_width (self) };
  cg_ids_assign (
      &request.common.path,
      cg_view_state_get_zoom (cg_navigation_get_view_state (models->navigation), self->direction));
  cg_job_start (&self->job, &job, self, &request);
}

static gboolean
is_on_selection (gpointer owner)
{
  return ((CgFlameView *) owner)->current != CG_NONE;
}

static const CgCanvasHandlers handlers = {
  draw, load, click, hover, .zoom = zoom, .key = press_key, .is_on_selection = is_on_selection
};

static void
cg_flame_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgFlameView *self = CG_FLAME_VIEW (view);

  /* Each direction has a view of its own, which takes its direction from the page that first shows
   * it. */
  if (self->flame == NULL && !cg_job_is_running (&self->job))
    self->direction = cg_page_get_direction (cg_navigation_get_page (models->navigation));
  if (changes
      & ((self->direction == CG_TOP_DOWN ? CG_CHANGE_TOP_DOWN : CG_CHANGE_DATA) | CG_CHANGE_METRIC
         | CG_CHANGE_ZOOM))
    load (self);
  if (changes & (CG_CHANGE_SELECTION | CG_CHANGE_LOOKS))
    find_selection (self);
  gtk_widget_set_visible (
      self->unzoom_button,
      cg_view_state_get_zoom (cg_navigation_get_view_state (models->navigation), self->direction)
          != NULL);
  if (changes & (CG_CHANGE_SELECTION | CG_CHANGE_LOOKS | CG_CHANGE_SEARCH))
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
go_to_hit (CgFlameView *self, int step)
{
  const CgSearch *search = cg_search_model_get_result (cg_view_get_models (self)->search);
  gsize n = search != NULL && self->flame != NULL && search->aggregate == self->flame->aggregate
                ? self->flame->boxes.len
                : 0;

  for (gsize i = 1; i <= n; i++)
    {
      guint32 index =
          ((self->current != CG_NONE ? self->current : n - 1) + n + step * (gssize) i) % n;

      if (cg_search_hits (search, cg_flame_box_get_function (&self->flame->boxes.data[index]))
          && pick (self, index, FALSE))
        return;
    }
}

static gboolean
cg_flame_view_obey (CgView *view, CgViewCommand command)
{
  CgFlameView *self = CG_FLAME_VIEW (view);

  if (command == CG_COMMAND_FOCUS)
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  else if (command == CG_COMMAND_NEXT_HIT || command == CG_COMMAND_PREVIOUS_HIT)
    go_to_hit (self, command == CG_COMMAND_NEXT_HIT ? 1 : -1);
  else if (command == CG_COMMAND_ZOOM_IN)
    pick (self, self->current, TRUE);
  else
    zoom_out (self, command == CG_COMMAND_ZOOM_FIT);
  return TRUE;
}

static void
cg_flame_view_dispose (GObject *object)
{
  CgFlameView *self = CG_FLAME_VIEW (object);

  cg_job_cancel (&self->job);
  g_clear_pointer (&self->system, cg_system_code_free);
  cg_job_clear (&self->flame, cg_flame_free);
  self->current = CG_NONE;
  G_OBJECT_CLASS (cg_flame_view_parent_class)->dispose (object);
}

static void
cg_flame_view_class_init (CgFlameViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_flame_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_flame_view_update;
  CG_VIEW_CLASS (class)->obey = cg_flame_view_obey;
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/flame/cg-flame-view");
  CG_BIND (class, CgFlameView, canvas);
  CG_BIND (class, CgFlameView, caption);
  CG_BIND (class, CgFlameView, legend);
  CG_BIND (class, CgFlameView, shortened);
  CG_BIND (class, CgFlameView, unzoom_button);
}

static void
cg_flame_view_init (CgFlameView *self)
{
  self->current = CG_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_canvas_set_handlers (self->canvas, &handlers, self);
}
