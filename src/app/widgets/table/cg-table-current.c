/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-table-private.h"

void
cg_table_publish_current (CgTable *self)
{
  CgModels *models = cg_view_get_models (self);
  guint32 current = cg_table_get_marks (self)->current;
  const CgOutlineItem *row = cg_row_model_get_row (self->model, current);
  CgViewState *view_state;

  self->is_selection_new = FALSE;
  if (self->role == CG_TABLE_SIDE || row == NULL || cg_row_get_function (row) == CG_NONE
      || !cg_document_is_about (models->document, row->rows->aggregate))
    return;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (view_state, cg_row_get_function (row));
  view_state->selection.is_cycle = (row->rows->flags[row->row] & CG_ROW_CYCLE) != 0;
  view_state->selection.is_automatic = self->picks_first_row;
  view_state->selection.direction = cg_table_get_direction (self);
  if (cg_table_is_call_tree (self))
    cg_outline_get_path (cg_row_model_get_outline (self->model), current,
                         &view_state->selection.path);
  self->is_publishing = TRUE;
  cg_navigation_shift (models->navigation, view_state);
  self->is_publishing = FALSE;
}

void
cg_table_move_to (CgTable *self, guint32 position)
{
  cg_row_model_select_only (self->model, position);
  cg_table_show_cursor (self, FALSE);
  cg_table_publish_current (self);
}

void
cg_table_activate (CgTable *self, guint32 position)
{
  CgModels *models = cg_view_get_models (self);
  const CgOutlineItem *row = cg_row_model_get_row (self->model, position);

  if (row == NULL || !cg_document_is_about (models->document, row->rows->aggregate))
    return;
  if (cg_row_is_function (row))
    cg_navigation_visit (models->navigation, cg_row_get_function (row));
  else if (row->rows->lines != NULL && cg_navigation_has_page (models->navigation, CG_PAGE_SOURCE))
    cg_navigation_show (models->navigation, CG_PAGE_SOURCE);
  else
    cg_table_set_open (self, position, !cg_table_is_open (self, position));
}

static guint32
find_cycle (const CgOutline *outline, CgFunctionId member)
{
  for (guint32 position = 0; position < outline->items.len; position++)
    {
      const CgOutlineItem *row = &outline->items.data[position];
      g_autoptr (CgRowSet) members = NULL;

      if (!(row->rows->flags[row->row] & CG_ROW_CYCLE))
        continue;
      members = cg_row_set_expand (row->rows, row->row);
      if (cg_row_set_find (members, member) != CG_NONE)
        return position;
    }
  return CG_NONE;
}

guint32
cg_table_find_selection (CgTable *self, const CgOutline *outline)
{
  const CgSelection *selection =
      cg_navigation_get_selection (cg_view_get_models (self)->navigation);
  const CgRowSet *roots = outline->levels->pdata[0];
  CgFunctionId function = selection->function;
  const CgIds only_function = { .data = &function, .len = 1, .capacity = 1 };
  const CgIds *path = cg_table_is_call_tree (self)
                          ? cg_selection_get_path (selection, cg_table_get_direction (self))
                          : NULL;

  if (selection->is_cycle && roots->labels != NULL)
    return find_cycle (outline, function);
  return cg_outline_find_path (outline, path != NULL ? path : &only_function);
}

guint32
cg_table_find_hit (CgTable *self, const CgOutline *outline, gint64 start, int step)
{
  const CgSearch *search = cg_search_model_get_result (cg_view_get_models (self)->search);
  gint64 n_rows = outline->items.len;

  for (gint64 i = 0; search != NULL && i < n_rows; i++)
    {
      guint32 position = (start + step * i + n_rows) % n_rows;
      const CgOutlineItem *row = &outline->items.data[position];

      if (row->rows->aggregate == search->aggregate
          && cg_search_hits (search, cg_row_get_function (row)))
        return position;
    }
  return CG_NONE;
}
