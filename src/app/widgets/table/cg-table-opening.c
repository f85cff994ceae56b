/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row's children are worked out in a job. Rows that are opened while one runs wait in a queue, so
 * that none is forgotten. */

#include "app/widgets/table/cg-table-private.h"

/* An entry of the queue. It holds a reference to the item, which follows the row as it moves. */
typedef struct
{
  CgRowItem *item;
  gboolean opens_heaviest;
} Opening;

typedef struct
{
  CgTableRequest common;
  CgOutlineItem row; /* `common` keeps its data alive. */
} Request;

static void start_next_opening (CgTable *self);

static void
opening_free (gpointer opening)
{
  g_object_unref (((Opening *) opening)->item);
  g_free (opening);
}

static void
request_clear (gpointer request)
{
  cg_table_request_clear (&((Request *) request)->common);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  CgOutline *below = cg_outline_new_below (&request->row, &request->common.plan, cancellable);

  cg_table_request_prepare_columns (&request->common, below->levels);
  return below;
}

static void
deliver (gpointer owner, gpointer below, const GError *error)
{
  CgTable *self = owner;
  Opening *opening = g_queue_pop_head (&self->openings);
  guint32 position = cg_row_item_get_position (opening->item);

  /* The row is gone if one of its ancestors was closed in the meantime. */
  if (position != CG_NONE)
    {
      guint32 cursor = cg_table_read_cursor (self);

      cg_row_model_open (self->model, position, below);
      /* The new rows have pushed the cursor down, perhaps out of view. */
      if (cursor != CG_NONE && cursor > position)
        cg_table_show_cursor (self, FALSE);
    }
  cg_job_discard (below, (GDestroyNotify) cg_outline_free);
  opening_free (opening);
  start_next_opening (self);
}

static const CgJobKind job = { run, request_clear, (GDestroyNotify) cg_outline_free, deliver };

static void
start_next_opening (CgTable *self)
{
  const Opening *opening = g_queue_peek_head (&self->openings);

  if (opening != NULL)
    {
      const CgOutlineItem *row = cg_row_item_get_row (opening->item);
      Request request = { cg_table_request_new (self, row->rows, self->cells->metric), *row };

      request.common.plan.opens_heaviest = opening->opens_heaviest;
      cg_job_start (&self->opening_job, &job, self, &request);
    }
  else if (self->is_rebuild_due)
    cg_table_rebuild (self);
}

static GList *
find_opening (CgTable *self, guint32 position)
{
  for (GList *link = self->openings.head; link != NULL; link = link->next)
    if (cg_row_item_get_position (((Opening *) link->data)->item) == position)
      return link;
  return NULL;
}

gboolean
cg_table_is_open (CgTable *self, guint32 position)
{
  const CgOutlineItem *row = cg_row_model_get_row (self->model, position);

  return row != NULL && (row->is_open || find_opening (self, position) != NULL);
}

static void
open_row (CgTable *self, guint32 position, gboolean opens_heaviest)
{
  const CgOutlineItem *row = cg_row_model_get_row (self->model, position);
  GList *waiting = find_opening (self, position);
  Opening *opening;

  if (row == NULL || !cg_row_has_children (row) || row->is_open)
    return;
  if (waiting == NULL)
    {
      /* Only a listed row has an item. */
      if (position >= cg_row_model_count_listed (self->model))
        cg_row_model_list_all (self->model);
      opening = g_new0 (Opening, 1);
      opening->item = g_list_model_get_item (G_LIST_MODEL (self->model), position);
      g_queue_push_tail (&self->openings, opening);
      waiting = self->openings.tail;
    }
  opening = waiting->data;
  opening->opens_heaviest |= opens_heaviest;
  if (waiting == self->openings.head)
    start_next_opening (self);
}

static void
close_row (CgTable *self, guint32 position)
{
  GList *waiting = find_opening (self, position);

  if (waiting != NULL)
    {
      opening_free (waiting->data);
      g_queue_delete_link (&self->openings, waiting);
      cg_job_cancel (&self->opening_job);
      start_next_opening (self);
    }
  else if (cg_table_is_open (self, position))
    cg_row_model_close (self->model, position);
}

void
cg_table_set_open (CgTable *self, guint32 position, gboolean is_open)
{
  if (is_open)
    open_row (self, position, FALSE);
  else
    close_row (self, position);
}

void
cg_table_open_heaviest_path (CgTable *self, guint32 position)
{
  const CgOutlineItem *row = cg_row_model_get_row (self->model, position);

  /* The part of the path that is open already stays as it is, with its selected rows. */
  while (row != NULL && row->is_open)
    {
      const CgOutlineItem *first_child = cg_row_model_get_row (self->model, position + 1);

      if (first_child == NULL || first_child->depth <= row->depth)
        return;
      row = first_child;
      position++;
    }
  open_row (self, position, TRUE);
}

void
cg_table_cancel_openings (CgTable *self)
{
  cg_job_cancel (&self->opening_job);
  g_queue_clear_full (&self->openings, opening_free);
}
