#include "app/table/cg-table-private.h"

#define ROWS_BELOW_CURRENT 3

/* GTK 4.8 has no call for this, only an action of the list inside the view. Before the rows are
 * laid out, that divides by a height of zero, and rows then stay blank. */
void
cg_table_scroll_to (CgTable *self, guint32 position)
{
  if (self->model->n_announced > 0 && cg_cell_context_is_laid_out (self->cells))
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->view)),
                                "list.scroll-to-item", "u",
                                MIN (position, self->model->n_announced - 1));
}

static gboolean
retry_after_layout (GtkWidget *table, GdkFrameClock *clock, gpointer unused)
{
  CG_TABLE (table)->layout_tick = 0;
  cg_table_show_current (CG_TABLE (table));
  return G_SOURCE_REMOVE;
}

void
cg_table_show_current (CgTable *self)
{
  guint32 position = self->model->current;
  CgCell *cell;

  if (position != CG_NONE && position >= self->model->n_announced)
    return;
  if (self->model->n_announced > 0 && !cg_cell_context_is_laid_out (self->cells))
    {
      if (self->layout_tick == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
        self->layout_tick =
            gtk_widget_add_tick_callback (GTK_WIDGET (self), retry_after_layout, NULL, NULL);
      return;
    }
  if (self->wants_scroll)
    {
      cg_table_scroll_to (self, position != CG_NONE ? position + ROWS_BELOW_CURRENT : 0);
      cg_table_scroll_to (self, position != CG_NONE ? position : 0);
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

gboolean
cg_table_has_focus (CgTable *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
}

void
cg_table_set_current (CgTable *self, guint32 position)
{
  cg_row_model_set_current (self->model, position);
  self->wants_scroll = TRUE;
  self->wants_focus |= cg_table_has_focus (self);
  cg_table_show_current (self);
}

void
cg_table_publish_current (CgTable *self)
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
  spot->selection.direction = cg_table_get_direction (self);
  if (cg_table_is_call_tree (self))
    cg_outline_get_path (self->model->outline, self->model->current, &spot->selection.path);
  self->is_picking = TRUE;
  cg_state_shift (state, spot);
  self->is_picking = FALSE;
}

void
cg_table_move_to (CgTable *self, guint32 position)
{
  cg_table_set_current (self, position);
  cg_table_publish_current (self);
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
guint32
cg_table_find_selection (const CgTable *self, const CgSelection *selection)
{
  CgFunctionId function = selection->function;
  const CgIds *path = cg_table_is_call_tree (self)
                          ? cg_selection_get_path (selection, cg_table_get_direction (self))
                          : NULL;

  if (selection->is_cycle && cg_table_get_shown (self)->labels != NULL)
    return find_cycle (self->model->outline, function);
  return cg_outline_find_path (self->model->outline, path ?: &(CgIds){ &function, 1, 1 });
}

guint32
cg_table_find_hit (const CgTable *self, guint32 start, int step)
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
