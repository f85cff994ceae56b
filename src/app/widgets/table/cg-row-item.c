/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-row-item.h"

#include "jobs/cg-job.h"

struct _CgRowItem
{
  GObject parent_instance;

  CgOutlineItem row; /* The item holds a reference to `row.rows`. */
  guint32 position;
};

G_DEFINE_FINAL_TYPE (CgRowItem, cg_row_item, G_TYPE_OBJECT)

static guint changed_signal;

const CgOutlineItem *
cg_row_item_get_row (CgRowItem *self)
{
  return &self->row;
}

guint32
cg_row_item_get_position (CgRowItem *self)
{
  return self->position;
}

void
cg_row_item_set_position (CgRowItem *self, guint32 position)
{
  self->position = position;
  if (position == CG_NONE)
    g_signal_emit (self, changed_signal, 0);
}

void
cg_row_item_set_row (CgRowItem *self, const CgOutlineItem *row)
{
  CgRowSet *old = self->row.rows;

  self->row = *row;
  cg_row_set_ref (row->rows);
  cg_row_set_unref (old);
  g_signal_emit (self, changed_signal, 0);
}

void
cg_row_item_set_open (CgRowItem *self, gboolean is_open)
{
  self->row.is_open = is_open;
  g_signal_emit (self, changed_signal, 0);
}

static void
cg_row_item_finalize (GObject *object)
{
  CgRowItem *self = CG_ROW_ITEM (object);

  /* An item that has left the table may be the last to hold a large result. */
  if (self->position == CG_NONE)
    cg_job_clear (&self->row.rows, cg_row_set_unref);
  else
    cg_row_set_unref (self->row.rows);
  G_OBJECT_CLASS (cg_row_item_parent_class)->finalize (object);
}

static void
cg_row_item_class_init (CgRowItemClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_row_item_finalize;
  changed_signal = g_signal_new ("changed", CG_TYPE_ROW_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
cg_row_item_init (CgRowItem *self)
{
}

CgRowItem *
cg_row_item_new (const CgOutlineItem *row, guint32 position)
{
  CgRowItem *self = g_object_new (CG_TYPE_ROW_ITEM, NULL);

  self->row = *row;
  self->position = position;
  cg_row_set_ref (row->rows);
  return self;
}

CgRowItem *
cg_row_item_new_blank (void)
{
  CgRowItem *self = g_object_new (CG_TYPE_ROW_ITEM, NULL);

  self->position = CG_NONE;
  return self;
}
