/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-lifetimes.h"
#include "base/json/cg-json-writer.h"
#include "report/cg-describe-runs.h"
#include "report/cg-listing.h"

typedef struct
{
  const CgListing *listing;
  CgOutput *output;
  CgJsonWriter json;
} Writer;

static void
write_costs (CgJsonWriter *json, const CgListed *listed, const char *key, CgValue value,
             CgSide side)
{
  const CgAggregate *aggregate = listed->rows->aggregate;

  cg_json_begin_object (json, key);
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    cg_json_write_integer (json, cg_aggregate_get_metric (aggregate, metric)->name,
                           cg_row_set_get (listed->rows, listed->row, value, side, metric));
  cg_json_end_object (json);
}

static void
write_moments (CgJsonWriter *json, const char *key, const CgMoments *moments, gint64 count)
{
  cg_json_begin_object (json, key);
  cg_json_write_integer (json, "min", moments->min);
  cg_json_write_integer (json, "max", moments->max);
  cg_json_write_real (json, "mean", moments->mean);
  cg_json_write_real (json, "stddev", cg_moments_get_deviation (moments, count));
  cg_json_end_object (json);
}

static void
write_lifetime (CgJsonWriter *json, const CgListed *listed, CgSide side)
{
  const char *keys[] = { "nanoseconds", cg_lifetimes_count_events (listed->rows->aggregate)
                                            ? "events"
                                            : "instructions" };

  cg_json_begin_object (json, "lifetime");
  for (CgLifeClock clock = 0; clock < CG_N_LIFE_CLOCKS; clock++)
    if (cg_row_set_has_lifetimes (listed->rows, clock))
      cg_json_write_real (json, keys[clock],
                          cg_row_set_get_lifetimes (listed->rows, side, clock)[listed->row]);
  cg_json_end_object (json);
}

static void
write_values (CgJsonWriter *json, const CgListed *listed, CgSide side)
{
  const CgCallStats *stats =
      cg_row_set_get_stats (listed->rows, listed->row, side == CG_NET ? CG_AFTER : side);

  if (listed->rows->has_self)
    write_costs (json, listed, "self", CG_SELF, side);
  write_costs (json, listed, listed->rows->has_self ? "inclusive" : "cost", CG_INCLUSIVE, side);
  if (listed->rows->has_calls)
    cg_json_write_integer (json, "calls",
                           cg_row_set_get (listed->rows, listed->row, CG_CALLS, side, 0));
  if (cg_row_set_has_lifetimes (listed->rows, CG_LIFE_TIME)
      || cg_row_set_has_lifetimes (listed->rows, CG_LIFE_STEPS))
    write_lifetime (json, listed, side == CG_NET ? CG_AFTER : side);
  if (stats != NULL)
    {
      cg_json_begin_object (json, "stats");
      write_moments (json, "duration", &stats->duration, stats->count);
      write_moments (json, "self", &stats->self, stats->count);
      cg_json_end_object (json);
    }
}

static void
write_members (CgJsonWriter *json, const CgListed *listed)
{
  g_autoptr (CgRowSet) members = cg_row_set_expand (listed->rows, listed->row);

  cg_json_begin_array (json, "members");
  for (guint32 row = 0; row < members->n; row++)
    cg_json_write_string (
        json, NULL, cg_aggregate_get_function (members->aggregate, members->functions[row])->name);
  cg_json_end_array (json);
}

static void
write_place (CgJsonWriter *json, const CgRowSet *rows, guint32 row)
{
  const CgLine *line = &rows->lines[row];

  if (rows->are_instructions)
    cg_json_write_unsigned (json, "address", line->address);
  else if (line->address != 0)
    {
      g_autofree char *address = cg_row_set_dup_name (rows, row);

      cg_json_write_string (json, "address", address);
    }
  cg_json_write_string (json, "file", line->file);
  cg_json_write_integer (json, "line", line->line);
  if (cg_line_has_moved (line))
    cg_json_write_integer (json, "before_line", line->before_line);
  if (rows->texts != NULL)
    cg_json_write_string (json, "text", rows->texts->pdata[row]);
}

static void
write_identity (CgJsonWriter *json, const CgListed *listed)
{
  const CgRowSet *rows = listed->rows;
  guint flags = rows->flags[listed->row];

  if (rows->lines != NULL)
    write_place (json, rows, listed->row);
  else if (flags & CG_ROW_CYCLE)
    write_members (json, listed);
  else
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (rows->aggregate, rows->functions[listed->row]);

      cg_json_write_string (json, "name", function->name);
      cg_json_write_string (json, "module", function->module);
      cg_json_write_string (json, "file", function->file);
    }
  if (flags & CG_ROW_IN_CYCLE)
    cg_json_write_boolean (json, "in_cycle", TRUE);
  if (flags & CG_ROW_TRUNCATED)
    cg_json_write_boolean (json, "truncated", TRUE);
  if (flags & CG_ROW_NO_TOTAL)
    cg_json_write_boolean (json, "inner", TRUE);
}

static void
write_sides (CgJsonWriter *json, const CgListed *listed)
{
  if (listed->rows->aggregate->has_stats && listed->rows->class->get_stats != NULL)
    cg_json_write_real (
        json, "mean_duration_change",
        cg_column_get_real ((CgColumn){ CG_MEASURE_MEAN, CG_NET }, listed->rows, listed->row));
  cg_json_begin_object (json, "before");
  write_values (json, listed, CG_BEFORE);
  cg_json_end_object (json);
  cg_json_begin_object (json, "after");
  write_values (json, listed, CG_AFTER);
  cg_json_end_object (json);
}

typedef enum
{
  VERDICT,
  INTERVAL,
  SPREAD,
} RunFigure;

static void
write_run_figure (CgJsonWriter *json, const CgListed *listed, RunFigure figure, CgValue value,
                  guint metric)
{
  const char *name = cg_aggregate_get_metric (listed->rows->aggregate, metric)->name;
  CgJudgement judgement = cg_row_judge (listed->rows, listed->row, value, metric);
  g_auto (CgRunValues) values = { 0 };

  if (figure == VERDICT)
    cg_json_write_verdict (json, name, &judgement);
  else if (figure == INTERVAL)
    cg_json_write_interval (json, name, &judgement);
  else
    {
      values = cg_row_collect_runs (listed->rows, listed->row, value, metric);
      cg_json_write_spread (json, name, &values.runs);
    }
}

static void
write_run_figures (CgJsonWriter *json, const CgListed *listed, const char *key, RunFigure figure)
{
  const CgRowSet *rows = listed->rows;

  cg_json_begin_object (json, key);
  for (CgValue value = rows->has_self ? CG_SELF : CG_INCLUSIVE; value <= CG_INCLUSIVE; value++)
    {
      cg_json_begin_object (json, value == CG_SELF ? "self"
                                  : rows->has_self ? "inclusive"
                                                   : "cost");
      for (guint metric = 0; metric < rows->aggregate->metrics.list.len; metric++)
        write_run_figure (json, listed, figure, value, metric);
      cg_json_end_object (json);
    }
  cg_json_end_object (json);
}

static gboolean
write_row (const CgListed *listed, gpointer data)
{
  Writer *self = data;
  CgJsonWriter *json = &self->json;

  cg_json_begin_object (json, NULL);
  if (self->listing->is_tree)
    {
      cg_json_write_integer (json, "id", listed->id);
      if (listed->parent >= 0)
        cg_json_write_integer (json, "parent", listed->parent);
      else
        cg_json_write_null (json, "parent");
    }
  write_identity (json, listed);
  write_values (json, listed, CG_NET);
  if (cg_aggregate_is_comparison (listed->rows->aggregate))
    write_sides (json, listed);
  if (cg_runs_are_compared (listed->rows->aggregate))
    {
      write_run_figures (json, listed, "verdict", VERDICT);
      write_run_figures (json, listed, "interval", INTERVAL);
    }
  else if (cg_aggregate_has_runs (listed->rows->aggregate))
    write_run_figures (json, listed, "spread", SPREAD);
  if (listed->n_small_children > 0)
    cg_json_write_integer (json, "children_below_cut_off", listed->n_small_children);
  cg_json_end_object (json);
  return cg_output_pass (self->output);
}

static void
write_cut_off (CgJsonWriter *json, const CgCutOff *cut_off, const CgMetric *metric)
{
  cg_json_begin_object (json, "cut_off");
  cg_json_write_string (json, "metric", metric->name);
  cg_json_write_integer (json, "amount", cut_off->amount);
  cg_json_write_real (json, "percent", cut_off->percent);
  cg_json_write_string (json, "of", cut_off->is_of_change ? "change" : "total");
  cg_json_end_object (json);
}

static void
write_left_out (CgJsonWriter *json, const CgLeftOut *left_out)
{
  cg_json_begin_object (json, "left_out");
  cg_json_write_integer (json, "below_cut_off", left_out->n_small);
  cg_json_write_integer (json, "past_limit", left_out->n_past_limit);
  cg_json_write_integer (json, "unopened", left_out->n_unopened);
  cg_json_end_object (json);
}

void
cg_listing_write_json (const CgListing *listing, const char *key, CgOutput *output)
{
  const CgAggregate *aggregate = listing->rows->aggregate;
  Writer self = { listing, output, cg_json_writer_begin (output->buffer) };
  CgJsonWriter *json = &self.json;
  CgLeftOut left_out;

  cg_json_begin_object (json, NULL);
  if (listing->rows->is_estimated || aggregate->has_estimated_costs)
    cg_json_write_boolean (json, "estimated", TRUE);
  cg_json_begin_array (json, key);
  left_out = cg_listing_write_each (listing, write_row, &self, output);
  cg_json_end_array (json);
  if (left_out.cut_off.amount > 0)
    write_cut_off (json, &left_out.cut_off,
                   cg_aggregate_get_metric (aggregate, listing->order.column.metric));
  if (left_out.n_small > 0 || left_out.n_past_limit > 0 || left_out.n_unopened > 0)
    write_left_out (json, &left_out);
  cg_json_write_files (json, aggregate);
  cg_json_write_strings (json, "warnings", listing->warnings ?: aggregate->warnings);
  cg_json_end_object (json);
}
