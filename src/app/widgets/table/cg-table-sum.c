/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-table-private.h"

/* The rows from the first that is selected to the last. */
typedef struct
{
  GPtrArray *levels; /* They keep the items' rows alive. */
  CgOutlineItem *items;
  GtkBitset *selected;
  gboolean is_call_tree;
} Request;

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_ptr_array_unref (request->levels);
  g_free (request->items);
  gtk_bitset_unref (request->selected);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  guint first = gtk_bitset_get_minimum (request->selected);
  gsize n_items = gtk_bitset_get_maximum (request->selected) - first + 1;
  g_autofree guint8 *is_picked = cg_bulk_new (guint8, n_items);

  for (gsize i = 0; i < n_items; i++)
    is_picked[i] = gtk_bitset_contains (request->selected, first + i);
  return cg_row_sum_new (request->items, is_picked, n_items, request->is_call_tree, cancellable);
}

static void
deliver (gpointer owner, gpointer sum, const GError *error)
{
  CgTable *self = owner;

  self->has_published_sum = TRUE;
  cg_navigation_set_sum (cg_view_get_models (self)->navigation, sum);
}

static const CgJobKind job = { run, request_clear, (GDestroyNotify) cg_row_sum_free, deliver };

static void
withdraw (CgTable *self)
{
  CgModels *models = cg_view_get_models (self);

  g_clear_handle_id (&self->sum_source, g_source_remove);
  cg_job_cancel (&self->sum_job);
  if (self->has_published_sum && models != NULL)
    cg_navigation_set_sum (models->navigation, NULL);
  self->has_published_sum = FALSE;
}

static gboolean
renew (gpointer data)
{
  CgTable *self = data;
  const CgOutline *outline = cg_row_model_get_outline (self->model);
  GtkBitset *selected = cg_table_get_marks (self)->selected;
  guint first = gtk_bitset_get_minimum (selected);

  self->sum_source = 0;
  if (outline == NULL || gtk_bitset_get_size (selected) < 2)
    {
      withdraw (self);
      return G_SOURCE_REMOVE;
    }
  cg_job_start (&self->sum_job, &job, self,
                (&(Request){ cg_outline_ref_levels (outline),
                             g_memdup2 (outline->items.data + first,
                                        (gtk_bitset_get_maximum (selected) - first + 1)
                                            * sizeof (CgOutlineItem)),
                             gtk_bitset_copy (selected), cg_table_is_call_tree (self) }));
  return G_SOURCE_REMOVE;
}

/* The rows change in several steps, so the work waits until they have all been taken. */
static void
on_rows_changed (CgTable *self)
{
  if (self->role != CG_TABLE_SIDE && self->sum_source == 0
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->sum_source = g_idle_add (renew, self);
}

void
cg_table_sum_init (CgTable *self)
{
  g_signal_connect_object (self->model, "selection-changed", G_CALLBACK (on_rows_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->model, "items-changed", G_CALLBACK (on_rows_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (on_rows_changed), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (withdraw), NULL);
}
