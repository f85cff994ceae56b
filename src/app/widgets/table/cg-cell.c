/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-cell.h"

#include "analysis/aggregate/cg-share.h"
#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-painter.h"
#include "base/cg-text.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"

#define PADDING 6
#define INDENT 14
#define ARROW_WIDTH 20
#define BAR_HEIGHT 3
#define ROWS_ON_SCREEN 40
#define MAX_NEIGHBOURS (2 * ROWS_ON_SCREEN + 1)

struct _CgCell
{
  GtkWidget parent_instance;

  CgCellContext *context;
  CgTableColumn column;
  CgRowItem *item; /* A reference while GTK has bound the cell to a row, and else NULL. */
};

G_DEFINE_FINAL_TYPE (CgCell, cg_cell, GTK_TYPE_WIDGET)

guint32
cg_cell_get_position (CgCell *self)
{
  return self->item != NULL ? cg_row_item_get_position (self->item) : CG_NONE;
}

const CgOutlineItem *
cg_cell_get_row (CgCell *self)
{
  return cg_cell_get_position (self) != CG_NONE && !self->context->is_paused
             ? cg_row_item_get_row (self->item)
             : NULL;
}

CgColumn
cg_cell_get_column (CgCell *self)
{
  return cg_table_column_resolve (&self->column, self->context->metric);
}

/* GTK wraps each cell in a widget of its own, and that one's parent is the row. */
GtkWidget *
cg_cell_get_row_widget (CgCell *self)
{
  GtkWidget *wrapper = gtk_widget_get_parent (GTK_WIDGET (self));

  return wrapper != NULL ? gtk_widget_get_parent (wrapper) : NULL;
}

static gboolean
is_name (const CgCell *self)
{
  return self->column.column.measure == CG_MEASURE_NAME;
}

static gboolean
is_right_to_left (CgCell *self)
{
  return gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
}

/* Texts */

static char *
dup_name (const CgCellContext *context, const CgOutlineItem *item)
{
  g_autofree char *name = NULL;

  if (cg_row_is_function (item))
    return cg_document_dup_name (context->models->document, item->rows->aggregate,
                                 cg_row_get_function (item));
  name = cg_row_set_dup_name (item->rows, item->row);
  return cg_excerpt (item->rows->flags[item->row] & CG_ROW_CYCLE ? name : cg_path_get_base (name),
                     CG_EXCERPT_NAME);
}

char *
cg_cell_context_dup_text (const CgCellContext *context, const CgOutlineItem *item, CgColumn column,
                          CgStyle style)
{
  if (column.measure == CG_MEASURE_NAME)
    return dup_name (context, item);
  if (column.measure == CG_MEASURE_MODULE)
    return cg_excerpt (cg_path_get_base (cg_row_get_module (item)) ?: "", CG_EXCERPT_NAME);
  return cg_column_format (column, item->rows, item->row,
                           style | cg_document_get_style (context->models->document));
}

char *
cg_cell_dup_text (CgCell *self)
{
  return cg_cell_context_dup_text (self->context, cg_cell_get_row (self), cg_cell_get_column (self),
                                   CG_STYLE_PLAIN);
}

char *
cg_cell_context_dup_percent (const CgCellContext *context, const CgOutlineItem *item,
                             CgColumn column)
{
  gint64 cost = cg_row_set_get (item->rows, item->row,
                                column.measure == CG_MEASURE_SELF ? CG_SELF : CG_INCLUSIVE, CG_NET,
                                column.metric);

  if (context->whole != 0)
    return cg_units_format_percent (cost, context->whole, CG_STYLE_PLAIN);
  return cg_share_format (item->rows->aggregate, column.metric, cost, CG_STYLE_PLAIN);
}

char *
cg_cell_dup_percent (CgCell *self)
{
  return cg_cell_context_dup_percent (self->context, cg_cell_get_row (self),
                                      cg_cell_get_column (self));
}

static const char *
get_badge (const CgCell *self, const CgOutlineItem *item)
{
  guint only_side = cg_row_get_only_side (item->rows, item->row, self->context->metric);

  if (only_side != 0)
    return only_side == CG_ROW_AFTER ? _ ("New") : _ ("Gone");
  if (item->rows->flags[item->row] & CG_ROW_TRUNCATED)
    return _ ("Callers Truncated");
  return item->rows->flags[item->row] & CG_ROW_IN_CYCLE ? _ ("Cycle") : NULL;
}

/* Whether nothing about the row is a real change, so that all its cells are dimmed. */
static gboolean
is_row_quiet (const CgCell *self, const CgOutlineItem *item)
{
  return cg_row_is_quiet (item->rows, item->row, CG_INCLUSIVE, self->context->metric)
         && (!item->rows->has_self
             || cg_row_is_quiet (item->rows, item->row, CG_SELF, self->context->metric));
}

static GdkRGBA
get_text_color (CgCell *self, const CgPainter *painter, const CgOutlineItem *item)
{
  gboolean is_quiet = is_row_quiet (self, item)
                      || cg_column_is_quiet (cg_cell_get_column (self), item->rows, item->row);

  return is_quiet ? cg_faded (painter->text, painter->scheme.is_high_contrast ? 0.75F : 0.55F)
                  : painter->text;
}

/* Painting */

/* Indentation stops at a third of the column's width. Deeper rows show their depth as a number. */
static guint
count_indents (CgCell *self, const CgOutlineItem *item)
{
  return MIN (item->depth, (guint) gtk_widget_get_width (GTK_WIDGET (self)) / 3 / INDENT);
}

gboolean
cg_cell_has_arrow_at (CgCell *self, double x)
{
  const CgOutlineItem *item = cg_cell_get_row (self);

  if (item == NULL || !is_name (self) || !cg_row_has_children (item))
    return FALSE;
  x = (is_right_to_left (self) ? gtk_widget_get_width (GTK_WIDGET (self)) - x : x)
      - count_indents (self, item) * INDENT;
  return x >= -PADDING && x < PADDING + ARROW_WIDTH;
}

/* Cells are laid out from the left. Where text runs from right to left, this mirrors a box. */
static float
mirror_x (CgCell *self, const CgPainter *painter, float x, float width)
{
  return is_right_to_left (self) ? painter->width - x - width : x;
}

static float
paint_leading_text (CgCell *self, const CgPainter *painter, const char *text, CgTextFlags flags,
                    GdkRGBA color, float x, float width)
{
  return cg_paint_text (painter, text, flags | (is_right_to_left (self) ? CG_TEXT_END : 0), color,
                        mirror_x (self, painter, x, width), 0, width, painter->height);
}

/* Every long name on screen asks for most of the same rows, so their names are kept. */
static const char *
get_name_at (CgCellContext *context, guint32 position)
{
  const CgOutlineItem *row = cg_row_model_get_row (context->model, position);
  char *name = g_hash_table_lookup (context->names, GUINT_TO_POINTER (position));

  if (name == NULL && row != NULL)
    g_hash_table_insert (context->names, GUINT_TO_POINTER (position),
                         name = dup_name (context, row));
  return name;
}

/* Fills @names with those of the rows that can be on screen together with this one, and NULL. They
 * hold until the next call. */
static void
list_neighbours (CgCell *self, const char *names[MAX_NEIGHBOURS + 1])
{
  CgCellContext *context = self->context;
  guint32 position = cg_cell_get_position (self);

  if (context->names_revision != cg_row_model_get_revision (context->model)
      || g_hash_table_size (context->names) > 4 * MAX_NEIGHBOURS)
    g_hash_table_remove_all (context->names);
  context->names_revision = cg_row_model_get_revision (context->model);
  for (guint32 other = position - MIN (position, ROWS_ON_SCREEN);
       other <= position + ROWS_ON_SCREEN; other++)
    *names++ = get_name_at (context, other);
  *names = NULL;
}

static void
paint_name (CgCell *self, const CgPainter *painter, const CgOutlineItem *item)
{
  const CgSearch *search = cg_search_model_get_result (self->context->models->search);
  g_autofree char *name = dup_name (self->context, item);
  const char *badge = get_badge (self, item);
  float badge_width =
      badge != NULL ? cg_painter_measure (painter, badge, CG_TEXT_SMALL) + 2 * PADDING : 0;
  gboolean is_hit = search != NULL && search->aggregate == item->rows->aggregate
                    && cg_search_hits (search, cg_row_get_function (item));
  float x = PADDING + count_indents (self, item) * INDENT;
  const char *neighbours[MAX_NEIGHBOURS + 1];
  CgPainter name_painter = *painter;
  float room;

  if (cg_row_has_children (item))
    cg_paint_icon (painter, item->is_open ? "pan-down-symbolic" : "pan-end-symbolic",
                   cg_painter_get_dim (painter), mirror_x (self, painter, x, 16),
                   (painter->height - 16) / 2);
  x += self->context->is_tree ? ARROW_WIDTH : 0;
  if (item->depth > count_indents (self, item))
    {
      g_autofree char *depth = g_strdup_printf ("%u", item->depth + 1);

      x += paint_leading_text (self, painter, depth, CG_TEXT_SMALL, cg_painter_get_dim (painter), x,
                               painter->width - x)
           + PADDING;
    }

  room = painter->width - x - PADDING - (badge != NULL ? badge_width + PADDING : 0);
  /* The margin is for names whose letters are wider than the average. */
  if ((float) strlen (name) * painter->character_width * 1.3F > room)
    {
      list_neighbours (self, neighbours);
      name_painter.other_names = neighbours;
    }
  x += paint_leading_text (self, &name_painter, name,
                           (cg_row_is_function (item) ? CG_TEXT_NAME : 0)
                               | (is_hit ? CG_TEXT_BOLD : 0),
                           get_text_color (self, painter, item), x, room)
       + PADDING;
  if (badge != NULL)
    {
      x = mirror_x (self, painter, x, badge_width);
      cg_paint_rounded (painter, cg_faded (painter->text, 0.12F), painter->line_height / 2, x,
                        (painter->height - painter->line_height) / 2, badge_width,
                        painter->line_height);
      cg_paint_text (painter, badge, CG_TEXT_SMALL | CG_TEXT_CENTRE, painter->text, x, 0,
                     badge_width, painter->height);
    }
}

static void
paint_bar (CgCell *self, const CgPainter *painter, const CgOutlineItem *item, double cost)
{
  float room = painter->width - PADDING;
  float length = MIN (ABS (cost) / MAX (self->context->full_bar_cost, 1), 1) * room;
  float x = (painter->width + room) / 2 - length;
  GdkRGBA color = cg_faded (cg_painter_get_accent (painter), 0.6F);

  if (cg_aggregate_is_comparison (item->rows->aggregate))
    {
      length /= 2;
      x = painter->width / 2 - (cost < 0 ? length : 0);
      color = cg_faded (cg_rgba (cg_palette_band (painter->scheme, cost > 0)), 0.9F);
      if (cg_column_is_quiet (cg_cell_get_column (self), item->rows, item->row))
        color = cg_faded (painter->text, 0.2F);
    }
  /* It runs below the figures, since an edge behind a digit makes that hard to read. */
  if (length >= 0.5F)
    cg_paint_rect (painter, color, x, painter->height - BAR_HEIGHT - 1, length, BAR_HEIGHT);
}

static void
paint_value (CgCell *self, const CgPainter *painter, const CgOutlineItem *item)
{
  CgColumn column = cg_cell_get_column (self);
  g_autofree char *text = cg_cell_dup_text (self);
  float percent_width = self->column.has_percent ? painter->character_width * 7 : 0;
  float width = painter->width - 2 * PADDING;

  if (text != NULL && self->column.has_bar)
    paint_bar (self, painter, item, cg_column_get_real (column, item->rows, item->row));
  cg_paint_text (painter, text ?: "–", CG_TEXT_END,
                 text != NULL ? get_text_color (self, painter, item)
                              : cg_faded (painter->text, 0.45F),
                 PADDING, 0, width - percent_width, painter->height);
  if (text != NULL && self->column.has_percent)
    {
      g_autofree char *percent = cg_cell_dup_percent (self);

      cg_paint_text (painter, percent, CG_TEXT_END | CG_TEXT_SMALL, cg_painter_get_dim (painter),
                     PADDING, 0, width, painter->height);
    }
}

static void
cg_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  CgCell *self = CG_CELL (widget);
  const CgOutlineItem *item = cg_cell_get_row (self);
  CgPainter painter = cg_painter_new (widget, snapshot);

  if (item == NULL)
    return;
  if (is_name (self))
    paint_name (self, &painter, item);
  else if (self->column.column.measure == CG_MEASURE_MODULE)
    {
      g_autofree char *module = cg_cell_dup_text (self);

      paint_leading_text (self, &painter, module, 0, cg_painter_get_dim (&painter), PADDING,
                          painter.width - 2 * PADDING);
    }
  else
    paint_value (self, &painter, item);
}

static void
cg_cell_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                 int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                            ? cg_painter_new (widget, NULL).line_height * 1.4F
                            : 0;
}

/* Tooltips and screen readers */

/* A change is followed by its verdict, and a mean by the spread of its runs. */
static char *
describe_value (CgCell *self, const CgOutlineItem *item, CgColumn column)
{
  const CgAggregate *aggregate = item->rows->aggregate;
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, column.metric);
  CgValue value = column.measure == CG_MEASURE_SELF ? CG_SELF : CG_INCLUSIVE;
  g_autofree char *exact = cg_cell_context_dup_text (self->context, item, column, CG_STYLE_EXACT);
  g_autofree char *range = NULL;
  g_auto (CgRunValues) values = { 0 };
  CgJudgement judgement;

  if (exact == NULL || !cg_column_is_change (column))
    return g_steal_pointer (&exact);
  judgement = cg_row_judge (item->rows, item->row, value, column.metric);
  if (judgement.has_interval)
    {
      range = cg_describe_interval (metric, &judgement);
      return g_strdup_printf ("%s\n%s, %s", exact, cg_describe_verdict (judgement.verdict), range);
    }
  if (judgement.verdict == CG_VERDICT_UNCLEAR)
    return g_strdup_printf ("%s\n%s", exact, _ ("Within the noise of sampling"));
  if (!cg_aggregate_has_runs (aggregate) || cg_aggregate_is_comparison (aggregate))
    return g_steal_pointer (&exact);
  values = cg_row_collect_runs (item->rows, item->row, value, column.metric);
  range = cg_describe_spread (metric, &values.runs, CG_AFTER,
                              cg_document_get_style (self->context->models->document));
  return g_strdup_printf ("%s\n%s", exact, range);
}

static char *
dup_tooltip (CgCell *self, const CgOutlineItem *item)
{
  CgColumn column = cg_cell_get_column (self);
  g_autofree char *name = NULL;

  if (column.measure == CG_MEASURE_MODULE)
    return cg_excerpt_for_tooltip (cg_row_get_module (item));
  if (column.measure == CG_MEASURE_INCLUSIVE && (item->rows->flags[item->row] & CG_ROW_NO_TOTAL))
    return g_strdup (item->rows->labels != NULL
                         ? _ ("Callers and callees alone do not tell a group’s total")
                         : _ ("Calls within a recursion have no cost of their own: each level "
                              "would count the deeper ones again"));
  if (column.measure != CG_MEASURE_NAME)
    return describe_value (self, item, column);
  name = cg_row_set_dup_name (item->rows, item->row);
  return cg_excerpt_for_tooltip (name);
}

static gboolean
cg_cell_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
  const CgOutlineItem *item = cg_cell_get_row (CG_CELL (widget));
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  /* The tooltip would cover the row's menu. */
  gboolean has_menu = focus != NULL && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL;
  g_autofree char *text = item != NULL && !has_menu ? dup_tooltip (CG_CELL (widget), item) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* A screen reader speaks of the widget that has the focus, which is the row, and also lets the user
 * explore the cells. So both the row and its name cell get this description. */
static void
describe_row (const CgOutlineItem *item, GtkAccessible *accessible, const char *label)
{
  cg_widget_set_label (accessible, label);
  if (cg_row_has_children (item))
    gtk_accessible_update_state (accessible, GTK_ACCESSIBLE_STATE_EXPANDED, (int) item->is_open,
                                 -1);
  else
    gtk_accessible_reset_state (accessible, GTK_ACCESSIBLE_STATE_EXPANDED);
}

static char *
dup_row_label (CgCell *self, const CgOutlineItem *item)
{
  g_autofree char *name = dup_name (self->context, item);
  g_autofree char *cost = cg_describe_row (item->rows, item->row, self->context->metric,
                                           cg_document_get_style (self->context->models->document));

  return self->context->is_tree
             ? g_strdup_printf (_ ("%s, %s, level %u"), name, cost, item->depth + 1)
             : g_strdup_printf ("%s, %s", name, cost);
}

static void
refresh (CgCell *self)
{
  const CgOutlineItem *item = cg_cell_get_row (self);
  GtkWidget *row_widget = cg_cell_get_row_widget (self);
  g_autofree char *label = NULL;

  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (item == NULL)
    return;
  if (!is_name (self))
    {
      label = cg_cell_dup_text (self);
      cg_widget_set_label (self, label ?: "–");
      return;
    }
  label = dup_row_label (self, item);
  describe_row (item, GTK_ACCESSIBLE (self), label);
  if (row_widget != NULL)
    describe_row (item, GTK_ACCESSIBLE (row_widget), label);
}

/* Creation and binding */

static void
unbind (CgCell *self)
{
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_clear_object (&self->item);
}

static void
cg_cell_finalize (GObject *object)
{
  CgCell *self = CG_CELL (object);

  unbind (self);
  g_hash_table_remove (self->context->cells, self);
  cg_cell_context_unref (self->context);
  G_OBJECT_CLASS (cg_cell_parent_class)->finalize (object);
}

static void
cg_cell_class_init (CgCellClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = cg_cell_finalize;
  widget_class->snapshot = cg_cell_snapshot;
  widget_class->measure = cg_cell_measure;
  widget_class->query_tooltip = cg_cell_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
cg_cell_init (CgCell *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

/* What a factory needs to make a cell. It holds a reference to the context. */
typedef struct
{
  CgCellContext *context;
  CgTableColumn column;
} FactoryData;

static void
factory_data_free (gpointer data, GClosure *closure)
{
  cg_cell_context_unref (((FactoryData *) data)->context);
  g_free (data);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *list_item, const FactoryData *data)
{
  CgCell *cell = g_object_new (CG_TYPE_CELL, NULL);

  cell->context = g_rc_box_acquire (data->context);
  cell->column = data->column;
  g_hash_table_add (cell->context->cells, cell);
  gtk_list_item_set_child (list_item, GTK_WIDGET (cell));
  /* In GTK 4.8 both a cell and its row would handle a click, so that Ctrl+click toggled twice. */
  gtk_list_item_set_selectable (list_item, FALSE);
  gtk_list_item_set_activatable (list_item, FALSE);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  CgCell *cell = CG_CELL (gtk_list_item_get_child (list_item));

  cell->item = g_object_ref (gtk_list_item_get_item (list_item));
  g_signal_connect_swapped (cell->item, "changed", G_CALLBACK (refresh), cell);
  refresh (cell);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  if (gtk_list_item_get_child (list_item) != NULL)
    unbind (CG_CELL (gtk_list_item_get_child (list_item)));
}

GtkListItemFactory *
cg_cell_factory_new (CgCellContext *context, const CgTableColumn *column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  FactoryData data = { g_rc_box_acquire (context), *column };

  g_signal_connect_data (factory, "setup", G_CALLBACK (on_setup), g_memdup2 (&data, sizeof data),
                         factory_data_free, 0);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
  return factory;
}

/* The context */

CgCellContext *
cg_cell_context_new (void)
{
  CgCellContext *context = g_rc_box_new0 (CgCellContext);

  context->cells = g_hash_table_new (NULL, NULL);
  context->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return context;
}

static void
context_clear (gpointer context)
{
  g_hash_table_unref (((CgCellContext *) context)->cells);
  g_hash_table_unref (((CgCellContext *) context)->names);
}

void
cg_cell_context_unref (CgCellContext *context)
{
  g_rc_box_release_full (context, context_clear);
}

void
cg_cell_context_pause (CgCellContext *context)
{
  context->is_paused = TRUE;
}

static void
refresh_entry (gpointer cell, gpointer value, gpointer unused)
{
  refresh (cell);
}

void
cg_cell_context_refresh (CgCellContext *context)
{
  context->is_paused = FALSE;
  g_hash_table_remove_all (context->names);
  g_hash_table_foreach (context->cells, refresh_entry, NULL);
}

static gboolean
is_name_at (gpointer cell, gpointer value, gpointer position)
{
  return is_name (cell) && cg_cell_get_position (cell) == *(guint32 *) position;
}

CgCell *
cg_cell_context_find (CgCellContext *context, guint32 position)
{
  return g_hash_table_find (context->cells, is_name_at, &position);
}

static gboolean
is_name_in (gpointer cell, gpointer value, gpointer row_widget)
{
  return is_name (cell) && cg_cell_get_row_widget (cell) == row_widget;
}

CgCell *
cg_cell_context_find_in (CgCellContext *context, GtkWidget *row_widget)
{
  return g_hash_table_find (context->cells, is_name_in, row_widget);
}
