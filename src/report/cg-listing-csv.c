/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-escape.h"
#include "report/cg-listing.h"

typedef struct
{
  const CgListing *listing;
  CgOutput *output;
  CG_VEC (CgColumn) columns;
  gboolean marks_cycles;
} Writer;

static const char *const measure_names[] = {
  "self",         "inclusive",     "calls",           NULL,       NULL,       "duration_min",
  "duration_max", "duration_mean", "duration_stddev", "self_min", "self_max", "self_mean",
  "self_stddev",
};

static void
add_column (Writer *self, CgColumn column)
{
  static const char *const prefixes[] = { "after_", "before_", "" };
  const CgRowSet *rows = self->listing->rows;
  gboolean has_metric = column.measure <= CG_MEASURE_INCLUSIVE;
  g_autofree char *title = g_strconcat (
      prefixes[column.side], has_metric && !rows->has_self ? "cost" : measure_names[column.measure],
      has_metric ? "_" : "",
      has_metric ? cg_aggregate_get_metric (rows->aggregate, column.metric)->name : "", NULL);

  cg_escape_csv (g_string_append_c (self->output->buffer, ','), title);
  cg_vec_push (&self->columns, column);
}

static void
add_side (Writer *self, CgSide side)
{
  const CgRowSet *rows = self->listing->rows;

  for (CgMeasure measure = rows->has_self ? CG_MEASURE_SELF : CG_MEASURE_INCLUSIVE;
       measure <= CG_MEASURE_INCLUSIVE; measure++)
    for (guint metric = 0; metric < rows->aggregate->metrics.list.len; metric++)
      add_column (self, (CgColumn){ measure, side, metric });
  if (rows->has_calls)
    add_column (self, (CgColumn){ CG_MEASURE_CALLS, side });
  for (CgMeasure measure = CG_MEASURE_MIN;
       measure <= CG_MEASURE_SELF_DEVIATION && rows->aggregate->has_stats
       && rows->class->get_stats != NULL;
       measure++)
    add_column (self, (CgColumn){ measure, side });
}

static void
append_identity (GString *out, const CgListed *listed)
{
  const CgRowSet *rows = listed->rows;
  const CgFunctionInfo *function;

  if (rows->lines != NULL)
    {
      if (rows->are_instructions)
        {
          g_string_append_printf (out, "%" G_GUINT64_FORMAT ",", rows->lines[listed->row].address);
          cg_escape_csv (out, rows->texts->pdata[listed->row]);
          g_string_append_c (out, ',');
        }
      if (rows->lines[listed->row].address != 0 && !rows->are_instructions)
        g_string_append_printf (out, "0x%" G_GINT64_MODIFIER "x", rows->lines[listed->row].address);
      else
        cg_escape_csv (out, rows->lines[listed->row].file);
      cg_append_number (g_string_append_c (out, ','), rows->lines[listed->row].line);
    }
  else if (rows->labels != NULL)
    {
      cg_escape_csv (out, rows->untranslated_labels->pdata[listed->row]);
      g_string_append (out, ",,");
    }
  else
    {
      function = cg_aggregate_get_function (rows->aggregate, rows->functions[listed->row]);
      cg_escape_csv (out, function->name);
      cg_escape_csv (g_string_append_c (out, ','), function->module);
      cg_escape_csv (g_string_append_c (out, ','), function->file);
    }
}

static const char *
spell_flag (const CgListed *listed, CgRowFlags flag)
{
  return listed->rows->flags[listed->row] & flag ? ",true" : ",false";
}

/* A CSV file has no place for a footnote, so each row has columns that say whether its numbers
 * are estimated or affected by a cycle. */
static void
append_marks (const Writer *self, const CgListed *listed)
{
  GString *out = self->output->buffer;

  if (self->listing->rows->is_estimated)
    cg_append_number (g_string_append (out, ",true,"), listed->n_small_children);
  if (self->marks_cycles)
    g_string_append (out, spell_flag (listed, CG_ROW_IN_CYCLE));
  if (self->marks_cycles && !self->listing->rows->has_self)
    g_string_append (out, spell_flag (listed, CG_ROW_NO_TOTAL));
}

static void
append_mark_titles (const Writer *self)
{
  GString *out = self->output->buffer;

  if (self->listing->rows->is_estimated)
    g_string_append (out, ",estimated,children_below_cut_off");
  if (self->marks_cycles)
    g_string_append (out, self->listing->rows->has_self ? ",in_cycle" : ",in_cycle,inner");
}

static gboolean
write_row (const CgListed *listed, gpointer data)
{
  const Writer *self = data;
  GString *out = self->output->buffer;

  if (self->listing->is_tree)
    {
      cg_append_number (out, listed->id);
      g_string_append_c (out, ',');
      if (listed->parent >= 0)
        cg_append_number (out, listed->parent);
      g_string_append_c (out, ',');
    }
  append_identity (out, listed);
  for (gsize i = 0; i < self->columns.len; i++)
    {
      CgColumn column = self->columns.data[i];

      g_string_append_c (out, ',');
      if (column.measure <= CG_MEASURE_CALLS)
        cg_append_number (out, cg_row_set_get (listed->rows, listed->row, (CgValue) column.measure,
                                               column.side, column.metric));
      else
        cg_append_real (out, cg_column_get_real (column, listed->rows, listed->row), "");
    }
  append_marks (self, listed);
  g_string_append_c (out, '\n');
  return cg_output_pass (self->output);
}

CgLeftOut
cg_listing_write_csv (const CgListing *listing, CgOutput *output)
{
  const CgRowSet *rows = listing->rows;
  Writer self = { listing, output,
                  .marks_cycles = !cg_aggregate_has_stacks (rows->aggregate) && !listing->is_tree
                                  && rows->lines == NULL && rows->labels == NULL };
  CgLeftOut left_out;

  g_string_append (output->buffer, listing->is_tree ? "id,parent," : "");
  g_string_append (output->buffer, rows->are_instructions ? "address,text," : "");
  g_string_append (output->buffer, listing->rows->lines != NULL ? "file,line" : "name,module,file");
  add_side (&self, CG_NET);
  if (cg_aggregate_is_comparison (listing->rows->aggregate))
    {
      add_side (&self, CG_BEFORE);
      add_side (&self, CG_AFTER);
    }
  append_mark_titles (&self);
  g_string_append_c (output->buffer, '\n');
  left_out = cg_listing_write_each (listing, write_row, &self, output);
  cg_vec_clear (&self.columns);
  return left_out;
}
