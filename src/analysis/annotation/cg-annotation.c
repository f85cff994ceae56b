/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-annotation.h"

#include "analysis/rows/cg-column.h"
#include "analysis/rows/cg-row-verdict.h"
#include "base/cg-escape.h"

#define MAX_LINE_LENGTH 400
/* A text view measures every line that it holds, which takes a second for ten thousand. */
#define FOLD_LENGTH 1000
#define MAX_UNFOLDED 2000

static void
add_column (CgAnnotation *self, guint metric, CgSide side)
{
  const gint64 *costs = cg_row_set_get_column (self->rows, CG_INCLUSIVE, side, metric);
  CgCostColumn column = { metric, side };

  for (guint32 row = 0; row < self->rows->n; row++)
    column.total += cg_magnitude (costs[row]);
  cg_vec_push (&self->columns, column);
}

CgAnnotation *
cg_annotation_new (CgRowSet *rows, const CgIds *metrics, CgSide side)
{
  CgAnnotation *self = g_new0 (CgAnnotation, 1);

  self->rows = cg_row_set_ref (rows);
  if (cg_aggregate_is_comparison (rows->aggregate) && side == CG_NET)
    add_column (self, metrics->data[0], CG_AFTER);
  self->main_column = self->columns.len;
  for (gsize i = 0; i < metrics->len && self->columns.len < CG_MAX_COST_COLUMNS; i++)
    add_column (self, metrics->data[i], side);
  return self;
}

void
cg_annotation_free (CgAnnotation *self)
{
  for (gsize i = 0; i < self->entries.len; i++)
    g_free (self->entries.data[i].text);
  cg_vec_clear (&self->entries);
  cg_vec_clear (&self->columns);
  cg_vec_clear (&self->costs);
  cg_row_set_unref (self->rows);
  g_free (self->path);
  g_free (self);
}

CgEntry *
cg_annotation_add (CgAnnotation *self, CgEntryKind kind, const char *text, guint64 number)
{
  g_autofree char *start =
      text != NULL ? g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_LINE_LENGTH))
                   : g_strdup ("");
  GString *shown = g_string_new (NULL);

  /* One entry must stay one line of text, whatever the file holds. */
  cg_escape_controls (shown, start);
  g_string_replace (shown, "␉", "\t", 0);
  g_string_replace (shown, "\u2029", " ", 0);
  cg_vec_push (&self->entries, (CgEntry){ kind, 0, g_string_free (shown, FALSE), number,
                                          .costs = CG_NONE, .callee = CG_NONE });
  self->largest_number = MAX (self->largest_number, number);
  return &cg_vec_last (&self->entries);
}

static void
set_costs (CgAnnotation *self, CgEntry *entry, CgRowSet *rows, guint32 row)
{
  entry->costs = self->costs.len;
  for (guint i = 0; i < self->columns.len; i++)
    {
      const CgCostColumn *column = &self->columns.data[i];
      gint64 cost = cg_row_set_get (rows, row, CG_INCLUSIVE, column->side, column->metric);

      cg_vec_push (&self->costs, cost);
      if (cost != 0 && column->side == CG_NET
          && cg_row_is_quiet (rows, row, CG_INCLUSIVE, column->metric))
        entry->quiet_columns |= 1U << i;
    }
}

static void
add_callees (CgAnnotation *self, guint32 row)
{
  g_autoptr (CgRowSet) callees = cg_row_set_expand (self->rows, row);
  CgOrder order = cg_order_by_cost (self->columns.data[0].metric);
  g_auto (CgIds) sorted = { 0 };
  gsize parent = self->entries.len - 1;

  for (guint32 i = 0; i < callees->n; i++)
    cg_vec_push (&sorted, i);
  cg_order_arrange (&order, callees, &sorted);
  for (gsize i = 0; i < sorted.len; i++)
    {
      CgEntry *entry = cg_annotation_add (self, CG_ENTRY_CALL, NULL, 0);

      entry->callee = callees->functions[sorted.data[i]];
      entry->calls = cg_row_set_get (callees, sorted.data[i], CG_CALLS,
                                     cg_row_set_get_side (callees, sorted.data[i]), 0);
      set_costs (self, entry, callees, sorted.data[i]);
    }
  self->entries.data[parent].n_below = sorted.len;
}

void
cg_annotation_add_costs (CgAnnotation *self, guint32 row, gboolean lists_callees)
{
  CgEntry *entry = &cg_vec_last (&self->entries);
  guint metric = self->columns.data[0].metric;

  set_costs (self, entry, self->rows, row);
  if (self->main_column > 0 && cg_annotation_get_cost (self, entry, 0) == 0
      && cg_row_set_get (self->rows, row, CG_INCLUSIVE, CG_BEFORE, metric) > 0
      && !(entry->quiet_columns & 1U << self->main_column))
    entry->flags |= CG_ENTRY_FIXED;
  if (lists_callees && (self->rows->flags[row] & CG_ROW_HAS_CHILDREN))
    add_callees (self, row);
}

void
cg_annotation_close_heading (CgAnnotation *self, gsize heading)
{
  CgEntry *entries = self->entries.data;
  gsize sums = self->costs.len;

  entries[heading].n_below = self->entries.len - heading - 1;
  entries[heading].costs = sums;
  cg_vec_extend (&self->costs, sums + self->columns.len, 0);
  for (gsize i = heading + 1; i < self->entries.len; i += 1 + entries[i].n_below)
    for (guint column = 0; column < self->columns.len; column++)
      self->costs.data[sums + column] +=
          (guint64) cg_annotation_get_cost (self, &entries[i], column);
}

void
cg_annotation_fold (CgAnnotation *self, gsize first)
{
  gsize n_entries = self->entries.len - first;
  g_autofree CgEntry *entries = NULL;

  if (n_entries <= MAX_UNFOLDED)
    return;
  entries = g_memdup2 (self->entries.data + first, n_entries * sizeof *entries);
  self->entries.len = first;
  for (gsize i = 0; i < n_entries;)
    {
      gsize heading = self->entries.len;

      cg_annotation_add (self, CG_ENTRY_FOLD, NULL, entries[i].number);
      for (gsize n_taken = 0; i < n_entries && n_taken < FOLD_LENGTH; n_taken++)
        for (gsize end = i + 1 + entries[i].n_below; i < end; i++)
          cg_vec_push (&self->entries, entries[i]);
      cg_annotation_close_heading (self, heading);
    }
}

/* A real change comes first, and where nothing has changed, the cost itself. */
void
cg_annotation_mark_hottest (CgAnnotation *self)
{
  CgEntry *hottest = NULL;
  guint64 most[2] = { 0 };

  for (CgEntry *entry = self->entries.data;
       entry != NULL && entry < self->entries.data + self->entries.len; entry++)
    {
      guint64 change = entry->quiet_columns & 1U << self->main_column
                           ? 0
                           : cg_magnitude (cg_annotation_get_cost (self, entry, self->main_column));
      guint64 cost = cg_magnitude (cg_annotation_get_cost (self, entry, 0));

      if (entry->kind <= CG_ENTRY_INSTRUCTION && entry->costs != CG_NONE
          && (hottest == NULL || change > most[0] || (change == most[0] && cost > most[1])))
        {
          hottest = entry;
          most[0] = change;
          most[1] = cost;
        }
    }
  if (hottest != NULL)
    hottest->flags |= CG_ENTRY_HOTTEST;
}
