/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the files of the table share. Nothing outside this folder includes it, and all of it belongs
 * to the main thread. */
#pragma once

#include "app/widgets/table/cg-cell.h"
#include "app/widgets/table/cg-table.h"

struct _CgTable
{
  CgView parent_instance;

  GtkColumnView *view;
  GtkLabel *empty_label;

  CgTableRole role;
  char *title;
  char *when_empty;
  guint fixed_metric;
  CgRowSet *roots; /* The rows that were asked for last. The model may still show older ones. */
  CgRowModel *model;
  CgCellContext *cells;
  GSimpleActionGroup *actions;
  guint hiding_source;

  /* cg-table-outline.c */
  CgJobSlot outline_job;
  gboolean is_rebuild_due; /* A rebuild waits for the rows that are being opened. */
  gboolean shows_search;   /* The outline on show was made for a search. */
  gboolean is_search_new;  /* No outline has been shown for it yet. */
  CgTrie open_before_search;

  /* cg-table-opening.c */
  CgJobSlot opening_job; /* It works on the head of `openings`. */
  GQueue openings;

  /* cg-table-current.c */
  gboolean is_publishing;    /* The table itself is setting the window's selection. */
  gboolean picks_first_row;  /* It is doing so because nothing is selected. */
  gboolean is_selection_new; /* Another view has set it, and the table has yet to follow. */

  /* cg-table-cursor.c */
  gboolean wants_scroll; /* The table is to scroll to the cursor as soon as it can. */
  gboolean wants_focus;  /* The cursor's row is then to take the keyboard focus. */
  gboolean has_scrolled; /* The rest waits for the layout after the scroll. */
  guint layout_tick;     /* This or the next is set while GTK has yet to lay out changed rows. */
  guint layout_source;
  guint measure_source;

  /* cg-table-sum.c */
  CgJobSlot sum_job;
  guint sum_source;
  gboolean has_published_sum;

  /* cg-table-header.c */
  CgTableColumns columns;
  CgJobSlot columns_job;
  CgColumn sort_column; /* Its metric may be CG_CHOSEN_METRIC. */
  gboolean is_ascending;
  gboolean is_setting_header;
  const CgTableColumn *asked_column;
  guint width_source;
  int width;
};

/* The roots that are on show, which may be older than `roots`; or NULL. */
static inline CgRowSet *
cg_table_get_shown (const CgTable *self)
{
  const CgOutline *outline = cg_row_model_get_outline (self->model);

  return outline != NULL ? outline->levels->pdata[0] : NULL;
}

static inline const CgRowMarks *
cg_table_get_marks (const CgTable *self)
{
  return cg_row_model_get_marks (self->model);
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

/* cg-table-outline.c: making the outline anew in a job, for new rows, a sort or a search. */

/* What a job needs to lay out rows as the table shows them. It owns all that it holds. */
typedef struct
{
  CgRowSet *rows;
  CgOutlinePlan plan;
  CgTableColumns columns;
  guint metric;
} CgTableRequest;

CgTableRequest cg_table_request_new (CgTable *self, CgRowSet *rows, guint metric);
void cg_table_request_clear (CgTableRequest *request);

/* Rows work a column out on first use. A job calls this so that no cell has to. */
void cg_table_request_prepare_columns (const CgTableRequest *request, const GPtrArray *levels);

void cg_table_rebuild (CgTable *self);

/* Whether the rows on show are about to be replaced. */
gboolean cg_table_is_rebuilding (const CgTable *self);

/* cg-table-opening.c: opening and closing rows. */

/* Whether a row is open, or will be once its job has ended. */
gboolean cg_table_is_open (CgTable *self, guint32 position);

/* These do nothing for a row without children. */
void cg_table_set_open (CgTable *self, guint32 position, gboolean is_open);
void cg_table_open_heaviest_path (CgTable *self, guint32 position);

void cg_table_cancel_openings (CgTable *self);

/* cg-table-current.c: the current row, and its ties to the window's selection and search. */

/* Makes the current row's function the window's selection, unless this is a side table. */
void cg_table_publish_current (CgTable *self);

/* Selects only this row, shows it and publishes it. */
void cg_table_move_to (CgTable *self, guint32 position);

/* Does what Enter or a double click on a row asks for. */
void cg_table_activate (CgTable *self, guint32 position);

/* These return a position in @outline, or CG_NONE. The search for a hit begins at @start, goes
 * forwards or backwards by a @step of 1 or -1, and wraps around. */
guint32 cg_table_find_selection (CgTable *self, const CgOutline *outline);
guint32 cg_table_find_hit (CgTable *self, const CgOutline *outline, gint64 start, int step);

/* cg-table-cursor.c: keeping GTK's focus and scroll position with the model's cursor. */

void cg_table_cursor_init (CgTable *self);

/* Moves the cursor to the row that has GTK's focus, and returns it. It may be CG_NONE. */
guint32 cg_table_read_cursor (CgTable *self);

/* Scrolls to the cursor as soon as its row is laid out. The row takes the focus if the table has
 * it, or if @takes_focus is set. */
void cg_table_show_cursor (CgTable *self, gboolean takes_focus);

/* Does at once what cg_table_show_cursor() is still waiting to do, so that a key finds its row. */
void cg_table_flush_cursor (CgTable *self);

/* Gives a listed row the cursor and the focus. It stays in its place on screen when rows then come
 * or go below it. */
void cg_table_focus_row (CgTable *self, guint32 position);

/* Replaces all rows, and keeps the cursor in view. Takes @outline, which may be NULL, and @marks.
 */
void cg_table_replace_rows (CgTable *self, CgOutline *outline, CgRowMarks marks);

/* cg-table-header.c: the columns, their titles and the sort arrow. */

void cg_table_header_init (CgTable *self);
void cg_table_header_update (CgTable *self, CgRowSet *rows, guint metric);

/* Shows the columns that the user has now chosen, once a job has worked them out. */
void cg_table_header_renew_columns (CgTable *self);

/* Goes back to the usual order if `roots` lack the column that the table is sorted by, and returns
 * whether it did. */
gboolean cg_table_header_drop_lost_sort (CgTable *self, guint metric);

/* cg-table-menu.c: the context menu and its actions. */

void cg_table_menu_init (CgTable *self);

/* Picks a listed row, and opens its menu at a point of @widget. */
void cg_table_open_menu (CgTable *self, guint32 position, GtkWidget *widget, double x, double y);

/* cg-table-sum.c: telling the window what several selected rows cost, while the table is on screen.
 */

void cg_table_sum_init (CgTable *self);

/* cg-table-input.c: the pointer and the keys. */

void cg_table_input_init (CgTable *self);
