/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-escape.h"
#include "report/cg-listing.h"

typedef struct
{
  const CgListing *listing;
  CgOutput *output;
  GPtrArray *metric_keys; /* each quoted, with its colon */
} Writer;

static void
append_key (GString *out, const char *key)
{
  if (out->str[out->len - 1] != '{')
    g_string_append (out, ", ");
  g_string_append (g_string_append (g_string_append_c (out, '"'), key), "\": ");
}

static void
append_text (GString *out, const char *key, const char *text)
{
  append_key (out, key);
  cg_escape_json (out, text);
}

static void
append_number (GString *out, const char *key, gint64 number)
{
  append_key (out, key);
  cg_append_number (out, number);
}

static void
append_costs (const Writer *self, const CgListed *listed, const char *key, CgValue value,
              CgSide side)
{
  GString *out = self->output->buffer;

  append_key (out, key);
  for (guint metric = 0; metric < self->metric_keys->len; metric++)
    {
      g_string_append (g_string_append (out, metric > 0 ? ", " : "{"),
                       self->metric_keys->pdata[metric]);
      cg_append_number (out, cg_row_set_get (listed->rows, listed->row, value, side, metric));
    }
  g_string_append_c (out, '}');
}

static void
append_moments (GString *out, const char *key, const CgMoments *moments, gint64 count)
{
  append_key (out, key);
  g_string_append_c (out, '{');
  append_number (out, "min", moments->min);
  append_number (out, "max", moments->max);
  append_key (out, "mean");
  cg_append_real (out, moments->mean, "null");
  append_key (out, "stddev");
  cg_append_real (out, cg_moments_get_deviation (moments, count), "null");
  g_string_append_c (out, '}');
}

static void
append_values (const Writer *self, const CgListed *listed, CgSide side)
{
  const CgCallStats *stats =
      cg_row_set_get_stats (listed->rows, listed->row, side == CG_NET ? CG_AFTER : side);
  GString *out = self->output->buffer;

  if (listed->rows->has_self)
    append_costs (self, listed, "self", CG_SELF, side);
  append_costs (self, listed, listed->rows->has_self ? "inclusive" : "cost", CG_INCLUSIVE, side);
  if (listed->rows->has_calls)
    append_number (out, "calls", cg_row_set_get (listed->rows, listed->row, CG_CALLS, side, 0));
  if (stats != NULL)
    {
      append_key (out, "stats");
      g_string_append_c (out, '{');
      append_moments (out, "duration", &stats->duration, stats->count);
      append_moments (out, "self", &stats->self, stats->count);
      g_string_append_c (out, '}');
    }
}

static void
append_members (GString *out, const CgListed *listed)
{
  g_autoptr (CgRowSet) members = cg_row_set_expand (listed->rows, listed->row);

  append_key (out, "members");
  g_string_append_c (out, '[');
  for (guint32 row = 0; row < members->n; row++)
    cg_escape_json (g_string_append (out, row > 0 ? ", " : ""),
                    cg_aggregate_get_function (members->aggregate, members->functions[row])->name);
  g_string_append_c (out, ']');
}

static void
append_identity (GString *out, const CgListed *listed)
{
  const CgRowSet *rows = listed->rows;
  guint flags = rows->flags[listed->row];

  if (rows->lines != NULL)
    {
      append_text (out, "file", rows->lines[listed->row].file);
      append_number (out, "line", rows->lines[listed->row].line);
    }
  else if (flags & CG_ROW_CYCLE)
    append_members (out, listed);
  else
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (rows->aggregate, rows->functions[listed->row]);

      append_text (out, "name", function->name);
      append_text (out, "module", function->module);
      append_text (out, "file", function->file);
    }
  if (flags & CG_ROW_IN_CYCLE)
    g_string_append (out, ", \"in_cycle\": true");
  if (flags & CG_ROW_NO_TOTAL)
    g_string_append (out, ", \"inner\": true");
}

static gboolean
write_row (const CgListed *listed, gpointer data)
{
  const Writer *self = data;
  GString *out = self->output->buffer;

  g_string_append (out, listed->id > 0 ? ",\n {" : "\n {");
  if (self->listing->is_tree)
    {
      append_number (out, "id", listed->id);
      if (listed->parent >= 0)
        append_number (out, "parent", listed->parent);
      else
        append_text (out, "parent", NULL);
    }
  append_identity (out, listed);
  append_values (self, listed, CG_NET);

  if (cg_aggregate_is_comparison (listed->rows->aggregate))
    {
      if (listed->rows->aggregate->has_stats && listed->rows->class->get_stats != NULL)
        {
          append_key (out, "mean_duration_change");
          cg_append_real (
              out,
              cg_column_get_real ((CgColumn){ CG_MEASURE_MEAN, CG_NET }, listed->rows, listed->row),
              "null");
        }
      g_string_append (out, ", \"before\": {");
      append_values (self, listed, CG_BEFORE);
      g_string_append (out, "}, \"after\": {");
      append_values (self, listed, CG_AFTER);
      g_string_append_c (out, '}');
    }
  if (listed->n_small_children > 0)
    append_number (out, "children_below_cut_off", listed->n_small_children);
  g_string_append_c (out, '}');
  return cg_output_pass (self->output);
}

static void
append_cut_off (GString *out, const CgCutOff *cut_off, const CgMetric *metric)
{
  char percent[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (out, ",\n \"cut_off\": {");
  append_text (out, "metric", metric->name);
  append_number (out, "amount", cut_off->amount);
  append_key (out, "percent");
  g_string_append (out, g_ascii_formatd (percent, sizeof percent, "%.15g", cut_off->percent));
  append_text (out, "of", cut_off->is_of_change ? "change" : "total");
  g_string_append_c (out, '}');
}

static void
append_left_out (GString *out, const CgLeftOut *left_out)
{
  g_string_append (out, ",\n \"left_out\": {");
  append_number (out, "below_cut_off", left_out->n_small);
  append_number (out, "past_limit", left_out->n_past_limit);
  append_number (out, "unopened", left_out->n_unopened);
  g_string_append_c (out, '}');
}

static void
append_warnings (GString *out, const GPtrArray *warnings)
{
  g_string_append (out, ",\n \"warnings\": [");
  for (guint i = 0; i < warnings->len; i++)
    cg_escape_json (g_string_append (out, i > 0 ? ",\n  " : "\n  "), warnings->pdata[i]);
  g_string_append_c (out, ']');
}

void
cg_listing_write_json (const CgListing *listing, const char *key, CgOutput *output)
{
  const CgAggregate *aggregate = listing->rows->aggregate;
  g_autoptr (GPtrArray) metric_keys = g_ptr_array_new_with_free_func (g_free);
  Writer self = { listing, output, metric_keys };
  CgLeftOut left_out;

  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    {
      GString *text = g_string_new (NULL);

      cg_escape_json (text, cg_aggregate_get_metric (aggregate, metric)->name);
      g_ptr_array_add (metric_keys, g_string_free (g_string_append (text, ": "), FALSE));
    }
  g_string_append_printf (output->buffer, "{%s\"%s\": [",
                          listing->rows->is_estimated
                                  || listing->rows->aggregate->has_estimated_costs
                              ? "\"estimated\": true, "
                              : "",
                          key);
  left_out = cg_listing_each (listing, write_row, &self);
  g_string_append (output->buffer, "\n]");
  if (left_out.cut_off.amount > 0)
    append_cut_off (output->buffer, &left_out.cut_off,
                    cg_aggregate_get_metric (aggregate, listing->order.column.metric));
  if (left_out.n_small > 0 || left_out.n_past_limit > 0 || left_out.n_unopened > 0)
    append_left_out (output->buffer, &left_out);
  append_warnings (output->buffer, listing->warnings ?: aggregate->warnings);
  g_string_append (output->buffer, "}\n");
}
