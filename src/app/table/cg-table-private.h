/* What the parts of the table share. */
#pragma once

#include "app/table/cg-cell.h"
#include "app/table/cg-table.h"

struct _CgTable
{
  CgView parent_instance;

  GtkColumnView *view;
  GtkLabel *empty_label;

  CgTableRole role;
  char *title;
  char *when_empty;
  guint fixed_metric;
  CgRows *roots;
  CgRowModel *model;
  CgCellContext *cells;
  GSimpleActionGroup *actions;
  CgJobSlot outline_job;
  CgJobSlot opening_job;
  gboolean is_picking;   /* it is setting the state's selection itself */
  gboolean wants_scroll; /* to the current row, once the list holds it */
  gboolean wants_focus;  /* likewise */
  guint layout_tick;     /* while those two wait for the first layout */
  gboolean shows_search; /* the outline was opened for one */
  CgTrie open_before_search;

  /* cg-table-header.c */
  CgTableColumns columns;
  CgColumn sort_column; /* its metric may be CG_CHOSEN_METRIC */
  gboolean is_ascending;
  gboolean is_setting_header;
  const CgTableColumn *asked_column;
  guint width_source;
  int width;
};

/* The rows that are on show, which may be older than `roots`; or NULL. */
static inline CgRows *
cg_table_get_shown (const CgTable *self)
{
  return self->model->outline != NULL ? self->model->outline->levels->pdata[0] : NULL;
}

static inline CgDirection
cg_table_get_direction (const CgTable *self)
{
  return self->role == CG_TABLE_BOTTOM_UP ? CG_BOTTOM_UP : CG_TOP_DOWN;
}

static inline gboolean
cg_table_is_call_tree (const CgTable *self)
{
  return self->role == CG_TABLE_TOP_DOWN || self->role == CG_TABLE_BOTTOM_UP;
}

CgOrder cg_table_get_order (const CgTable *self, guint metric);

/* cg-table-outline.c: sorting, searching and opening rows, in jobs. */
void cg_table_rebuild (CgTable *self);
void cg_table_set_open (CgTable *self, guint32 position, gboolean is_open, gboolean opens_heaviest);

/* cg-table-current.c: the current row, and its ties to the state's selection. */
void cg_table_move_to (CgTable *self, guint32 position);
void cg_table_activate (CgTable *self, guint32 position);
void cg_table_scroll_to (CgTable *self, guint32 position);
void cg_table_show_current (CgTable *self);
gboolean cg_table_has_focus (CgTable *self);
void cg_table_set_current (CgTable *self, guint32 position);
void cg_table_publish_current (CgTable *self);
guint32 cg_table_find_selection (const CgTable *self, const CgSelection *selection);
guint32 cg_table_find_hit (const CgTable *self, guint32 start, int step);

/* cg-table-header.c: the columns, their titles and the sort arrow. */
void cg_table_header_init (CgTable *self);
void cg_table_header_update (CgTable *self, CgRows *rows, guint metric);

/* cg-table-input.c: pointer, keys, the context menu and copying. */
void cg_table_input_init (CgTable *self);
