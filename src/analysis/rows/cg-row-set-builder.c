/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-row-set-builder.h"

#include "analysis/rows/cg-search.h"

typedef struct
{
  CgRowSet rows;
  CgCosts costs[3][2];
  GPtrArray *children;
} Summed;

static void
summed_fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  CgNumbers costs = cg_costs_get_column (&((Summed *) rows)->costs[value][side], metric);
  gint64 cap = value == CG_INCLUSIVE
                   ? rows->aggregate->model->get_cap (rows->aggregate, side, metric)
                   : G_MAXINT64;

  for (gsize row = 0; row < costs.len; row++)
    column[row] = MIN (costs.data[row], cap);
}

static CgRowSet *
summed_expand (CgRowSet *rows, guint32 row)
{
  return cg_row_set_ref (((Summed *) rows)->children->pdata[row]);
}

static gboolean
summed_leads_to (CgRowSet *rows, guint32 row, const CgSearch *search)
{
  const CgRowSet *children = ((Summed *) rows)->children->pdata[row];

  for (guint32 child = 0; child < children->n; child++)
    if (cg_search_hits (search, children->functions[child]))
      return TRUE;
  return FALSE;
}

static void
summed_clear (CgRowSet *rows)
{
  Summed *self = (Summed *) rows;

  for (CgValue value = CG_SELF; value <= CG_CALLS; value++)
    for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
      cg_costs_clear (&self->costs[value][side]);
  g_clear_pointer (&self->children, g_ptr_array_unref);
}

static const CgRowSetClass summed_class = { .size = sizeof (Summed),
                                            .fill = summed_fill,
                                            .expand = summed_expand,
                                            .leads_to = summed_leads_to,
                                            .clear = summed_clear };

guint32
cg_row_set_builder_row (CgRowSetBuilder *builder, guint64 key, CgFunctionId function, CgSide side)
{
  guint32 row = cg_map_intern (&builder->rows, key, builder->functions.len);

  if (row == builder->functions.len)
    {
      cg_vec_push (&builder->functions, function);
      cg_vec_push (&builder->flags, 0);
    }
  builder->flags.data[row] |= 1 << side;
  return row;
}

void
cg_row_set_builder_add_calls (CgRowSetBuilder *builder, guint32 row, const CgCallPart *part)
{
  cg_row_set_builder_add (builder, row, CG_CALLS, part->side, 0, part->count);
  for (guint metric = 0; metric < builder->aggregate->n_columns && part->costs != NULL; metric++)
    cg_row_set_builder_add (builder, row, CG_INCLUSIVE, part->side, metric, part->costs[metric]);
}

static void
unref_if_set (gpointer rows)
{
  if (rows != NULL)
    cg_row_set_unref (rows);
}

void
cg_row_set_builder_set_children (CgRowSetBuilder *builder, guint32 row, CgRowSet *children)
{
  if (builder->children == NULL)
    builder->children = g_ptr_array_new_with_free_func (unref_if_set);
  g_ptr_array_set_size (builder->children, builder->functions.len);
  builder->children->pdata[row] = children;
  builder->flags.data[row] |= CG_ROW_HAS_CHILDREN;
  for (guint32 child = 0; child < children->n; child++)
    builder->flags.data[row] |= children->flags[child] & CG_ROW_CHANGED;
}

CgRowSet *
cg_row_set_builder_finish (CgRowSetBuilder *builder, gboolean has_self, gboolean has_calls)
{
  Summed *self = cg_row_set_new (&summed_class, builder->aggregate, builder->functions.len);

  for (guint32 row = 0; row < self->rows.n; row++)
    {
      self->rows.functions[row] = builder->functions.data[row];
      self->rows.flags[row] = builder->flags.data[row];
    }
  self->rows.has_self = has_self;
  self->rows.has_calls &= has_calls;
  memcpy (self->costs, builder->costs, sizeof self->costs);
  self->children = builder->children;
  cg_row_set_mark_changes (&self->rows, NULL);

  cg_map_clear (&builder->rows);
  cg_vec_clear (&builder->functions);
  cg_vec_clear (&builder->flags);
  *builder = (CgRowSetBuilder){ builder->aggregate };
  return &self->rows;
}

typedef struct
{
  CgRowSet rows;
  CgRowSet *whole;
  guint32 *chosen;
} Subset;

static void
subset_fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const Subset *self = (Subset *) rows;
  const gint64 *whole = metric < rows->aggregate->metrics.n_real
                            ? cg_row_set_get_column (self->whole, value, side, metric)
                            : cg_row_set_get_run_column (self->whole, value, side, metric);

  for (guint32 row = 0; row < rows->n; row++)
    column[row] = whole[self->chosen[row]];
}

static const CgCallStats *
subset_get_stats (CgRowSet *rows, guint32 row, CgSide side)
{
  return cg_row_set_get_stats (((Subset *) rows)->whole, ((Subset *) rows)->chosen[row], side);
}

static void
subset_clear (CgRowSet *rows)
{
  cg_row_set_unref (((Subset *) rows)->whole);
  g_free (((Subset *) rows)->chosen);
}

static const CgRowSetClass subset_class = { .size = sizeof (Subset),
                                            .fill = subset_fill,
                                            .is_scaled = TRUE,
                                            .get_stats = subset_get_stats,
                                            .clear = subset_clear };

CgRowSet *
cg_row_set_new_subset (CgRowSet *rows, const guint32 *chosen, guint32 n_chosen)
{
  Subset *self = cg_row_set_new (&subset_class, rows->aggregate, n_chosen);

  self->whole = cg_row_set_ref (rows);
  self->chosen = g_memdup2 (chosen, n_chosen * sizeof *chosen);
  self->rows.has_self = rows->has_self;
  self->rows.has_calls = rows->has_calls;
  for (guint32 row = 0; row < n_chosen; row++)
    {
      self->rows.functions[row] = rows->functions[chosen[row]];
      self->rows.flags[row] = rows->flags[chosen[row]] & ~CG_ROW_HAS_CHILDREN;
    }
  return &self->rows;
}
