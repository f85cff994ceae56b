/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tables and trees for people. */

#include "analysis/aggregate/cg-share.h"
#include "analysis/profile-set/cg-names.h"
#include "base/cg-text.h"
#include "report/cg-describe-runs.h"
#include "report/cg-grid.h"
#include "report/cg-report.h"

#define MAX_INDENT 40

typedef struct
{
  const char *title;
  CgColumn column;
  gboolean is_share; /* its percentage of the total */
} TextColumn;

typedef struct
{
  const CgReport *report;
  CG_VEC (TextColumn) columns;
  CG_VEC (CgListed) listed;
  CgIds functions;
  guint32 n_roots;
} Writer;

static void
add_column (Writer *self, const char *title, CgMeasure measure, CgSide side)
{
  cg_vec_push (&self->columns, (TextColumn){ title, { measure, side, self->report->metric } });
}

static void
add_share (Writer *self, CgMeasure measure)
{
  cg_vec_push (&self->columns,
               (TextColumn){ "%", { measure, CG_NET, self->report->metric }, TRUE });
}

static void
choose_columns (Writer *self, const CgRowSet *rows, CgMeasure sorted)
{
  gboolean has_stats = rows->aggregate->has_stats && rows->class->get_stats != NULL;

  if (cg_aggregate_is_comparison (rows->aggregate))
    {
      add_column (self, _ ("Before"), CG_MEASURE_INCLUSIVE, CG_BEFORE);
      add_column (self, _ ("After"), CG_MEASURE_INCLUSIVE, CG_AFTER);
      add_column (self, _ ("Change"), CG_MEASURE_INCLUSIVE, CG_NET);
      add_column (self, "%", CG_MEASURE_PERCENT_CHANGE, CG_NET);
    }
  else
    {
      add_column (
          self,
          cg_metric_get_title (cg_aggregate_get_metric (rows->aggregate, self->report->metric)),
          CG_MEASURE_INCLUSIVE, CG_NET);
      add_share (self, CG_MEASURE_INCLUSIVE);
    }
  if (rows->has_self)
    add_column (self, _ ("Self"), CG_MEASURE_SELF, CG_NET);
  if (rows->has_self && !cg_aggregate_is_comparison (rows->aggregate))
    add_share (self, CG_MEASURE_SELF);
  if (rows->has_calls)
    add_column (self, _ ("Calls"), CG_MEASURE_CALLS, CG_NET);
  if (has_stats)
    add_column (self, _ ("Mean"), CG_MEASURE_MEAN, CG_NET);
  if (has_stats && !cg_aggregate_is_comparison (rows->aggregate))
    add_column (self, _ ("Max"), CG_MEASURE_MAX, CG_NET);
  for (CgMeasure measure = CG_MEASURE_BLOCK_SIZE; measure < CG_MEASURE_NAME; measure++)
    if (sorted >= CG_MEASURE_BLOCK_SIZE && sorted < CG_MEASURE_NAME
        && cg_measure_is_known_of_blocks (measure, rows))
      add_column (self, cg_measure_get_block_title (measure, rows->aggregate), measure, CG_NET);
}

static gboolean
collect (const CgListed *listed, gpointer data)
{
  Writer *self = data;

  cg_vec_push (&self->listed, *listed);
  cg_row_set_ref (listed->rows);
  self->n_roots += listed->depth == 0;
  if (listed->rows->functions[listed->row] != CG_NONE)
    cg_vec_push (&self->functions, listed->rows->functions[listed->row]);
  return TRUE;
}

static char *
name_row (const Writer *self, const CgNames *names, const CgListed *listed)
{
  const CgRowSet *rows = listed->rows;
  guint flags = rows->flags[listed->row];
  gboolean is_short =
      rows->lines == NULL && rows->labels == NULL && !self->report->shows_full_names;
  g_autofree char *name =
      is_short ? cg_names_dup (names, rows->aggregate->profile_set, rows->functions[listed->row])
               : cg_row_set_dup_name (rows, listed->row);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%*s", (int) MIN (listed->depth, MAX_INDENT) * 2, "");
  if (listed->depth > MAX_INDENT)
    g_string_append_printf (text, "[%u] ", listed->depth + 1);
  g_string_append (text, name);
  if (flags & CG_ROW_IN_CYCLE)
    g_string_append_printf (text, " [%s]", _ ("cycle"));
  if (flags & CG_ROW_TRUNCATED)
    g_string_append_printf (text, " [%s]", _ ("callers truncated"));
  if (cg_row_get_only_side (listed->rows, listed->row, self->report->metric) != 0)
    g_string_append_printf (text, " [%s]", flags & CG_ROW_AFTER ? _ ("new") : _ ("gone"));
  return g_string_free (text, FALSE);
}

/* With runs, the verdict and its interval follow the numbers; or without a base, the spread. */
static void
add_run_cells (const Writer *self, CgGrid *grid, const CgListed *listed)
{
  const CgAggregate *aggregate = self->report->aggregate;
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, self->report->metric);
  CgJudgement judgement =
      cg_row_judge (listed->rows, listed->row, CG_INCLUSIVE, self->report->metric);
  g_auto (CgRunValues) values =
      cg_row_collect_runs (listed->rows, listed->row, CG_INCLUSIVE, self->report->metric);

  if (!cg_aggregate_is_comparison (aggregate))
    {
      cg_grid_take (grid, cg_describe_spread (metric, &values.runs, CG_AFTER, CG_STYLE_PLAIN));
      return;
    }
  cg_grid_take (grid, cg_describe_interval (metric, &judgement));
  cg_grid_add (grid, cg_describe_verdict (judgement.verdict ?: CG_VERDICT_UNCLEAR));
}

/* An instruction is followed by its line, since the lines of optimised code are in no order. */
static char *
describe_text (const CgRowSet *rows, guint32 row)
{
  const CgLine *line = &rows->lines[row];
  g_autofree char *text = g_strstrip (g_strdup (rows->texts->pdata[row] ?: ""));

  g_strdelimit (text, "\t", ' ');
  if (!rows->are_instructions || line->file == NULL || line->line == 0)
    return g_steal_pointer (&text);
  return g_strdup_printf ("%-40s  %s:%u", text, cg_path_get_base (line->file), line->line);
}

static void
add_row (const Writer *self, CgGrid *grid, const CgNames *names, const CgListed *listed)
{
  CgRowSet *rows = listed->rows;
  CgFunctionId function = rows->functions[listed->row];

  for (gsize i = 0; i < self->columns.len; i++)
    {
      CgColumn column = self->columns.data[i].column;
      gint64 share =
          self->columns.data[i].is_share
              ? cg_row_set_get (rows, listed->row, (CgValue) column.measure, CG_NET, column.metric)
              : 0;

      if (!self->columns.data[i].is_share)
        cg_grid_take (grid, cg_column_format (column, rows, listed->row, CG_STYLE_PLAIN)
                                ?: g_strdup ("–"));
      else
        cg_grid_take (grid, share != 0 ? cg_share_format (rows->aggregate, column.metric, share,
                                                          CG_STYLE_PLAIN)
                                       : NULL);
    }
  if (cg_aggregate_has_runs (rows->aggregate))
    add_run_cells (self, grid, listed);
  cg_grid_take (grid, name_row (self, names, listed));
  if (rows->texts != NULL)
    cg_grid_take (grid, describe_text (rows, listed->row));
  else
    cg_grid_add (grid, function != CG_NONE && rows->labels == NULL ? cg_path_get_base (
                           cg_aggregate_get_function (rows->aggregate, function)->module)
                                                                   : NULL);
}

static guint32
count_listed (const CgRowSet *rows)
{
  guint32 n_listed = 0;

  for (guint32 row = 0; row < rows->n; row++)
    n_listed += cg_row_set_is_listed (rows, row);
  return n_listed;
}

static const char *
explain_nothing (const CgRowSet *rows)
{
  if (cg_aggregate_is_empty (rows->aggregate))
    return cg_query_is_partial (rows->aggregate->query) ? _ ("The filters leave nothing.")
                                                        : _ ("The profile is empty.");
  if (count_listed (rows) > 0)
    return _ ("All rows are too small to show; see --min-percent and --metric.");
  return cg_aggregate_is_comparison (rows->aggregate) ? _ ("Nothing changed.")
                                                      : _ ("There are none.");
}

static char *
describe_bound (const CgReport *report, const CgCutOff *cut_off)
{
  g_autofree char *amount = cg_units_format (
      cg_aggregate_get_metric (report->aggregate, report->metric), cut_off->amount, CG_STYLE_PLAIN);

  if (cut_off->is_of_change)
    /* Translators: an amount, and how it was chosen: "12 kB (1% of the total change)". */
    return g_strdup_printf (_ ("%s (%g%% of the total change)"), amount, cut_off->percent);
  /* Translators: an amount, and how it was chosen: "12 kB (1% of the total)". */
  return g_strdup_printf (_ ("%s (%g%% of the total)"), amount, cut_off->percent);
}

char *
cg_report_describe_cut_off (const CgReport *report, const CgLeftOut *left_out)
{
  g_autofree char *bound = describe_bound (report, &left_out->cut_off);
  gulong n = left_out->n_small;

  if (left_out->cut_off.amount == 1)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                         "%'lu row with nothing in this metric is left out.",
                                         "%'lu rows with nothing in this metric are left out.", n),
                            n);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE,
                   "%'lu row below %s is left out; --min-percent sets another bound.",
                   "%'lu rows below %s are left out; --min-percent sets another bound.", n),
      n, bound);
}

static void
write_footnotes (const Writer *self, const CgListing *listing, const CgLeftOut *left_out)
{
  g_autoptr (GString) notes = g_string_new (NULL);
  guint32 n_roots = count_listed (listing->rows);

  if (left_out->n_past_limit > 0 && !listing->is_tree)
    g_string_append_printf (notes, _ ("%'u of %'u rows; --limit 0 shows all.\n"), self->n_roots,
                            n_roots);
  else if (left_out->n_past_limit > 0)
    g_string_append_printf (
        notes,
        g_dngettext (GETTEXT_PACKAGE, "The first %'u row; --limit 0 shows all.\n",
                     "The first %'u rows; --limit 0 shows all.\n", self->listed.len),
        (guint) self->listed.len);
  if (listing->is_tree && self->n_roots < n_roots)
    g_string_append_printf (notes, _ ("%'u of %'u roots; --depth 1 --limit 0 lists them all.\n"),
                            self->n_roots, n_roots);
  if (left_out->n_small > 0)
    {
      g_autofree char *note = cg_report_describe_cut_off (self->report, left_out);

      g_string_append_printf (notes, "%s\n", note);
    }
  if (left_out->n_unopened > 0)
    g_string_append_printf (notes,
                            _ ("Levels after %'lu are left out; --depth sets another bound.\n"),
                            (gulong) listing->max_depth);
  if (listing->rows->is_estimated)
    g_string_append (
        notes,
        _ ("This tree is estimated: the profile holds callers and callees, but no stacks.\n"));
  if (notes->len > 0)
    g_string_append_printf (self->report->output->buffer, "\n%s", notes->str);
}

void
cg_report_write_text_listing (const CgReport *report, const CgListing *listing)
{
  Writer self = { report };
  g_autoptr (GString) alignments = g_string_new (NULL);
  g_autoptr (CgGrid) grid = NULL;
  g_autoptr (CgNames) names = NULL;
  CgLeftOut left_out = cg_listing_each (listing, collect, &self);

  if (self.listed.len == 0)
    {
      g_string_append_printf (report->output->buffer, "%s\n", explain_nothing (listing->rows));
      return;
    }

  names = cg_names_new (report->aggregate->profile_set, &self.functions, NULL);
  choose_columns (&self, listing->rows, listing->order.column.measure);
  for (gsize i = 0; i < self.columns.len; i++)
    g_string_append_c (alignments, 'r');
  if (cg_aggregate_has_runs (report->aggregate))
    g_string_append (alignments, cg_aggregate_is_comparison (report->aggregate) ? "rl" : "r");
  grid = cg_grid_new (g_string_append (alignments, "ll")->str);
  for (gsize i = 0; i < self.columns.len; i++)
    cg_grid_add (grid, self.columns.data[i].title);
  if (cg_aggregate_has_runs (report->aggregate))
    cg_grid_add (grid,
                 cg_aggregate_is_comparison (report->aggregate) ? _ ("Interval") : _ ("Spread"));
  if (cg_runs_are_compared (report->aggregate))
    cg_grid_add (grid, _ ("Verdict"));
  cg_grid_add (grid, listing->rows->are_instructions ? _ ("Address")
                     : listing->rows->lines != NULL  ? _ ("Line")
                                                     : _ ("Function"));
  cg_grid_add (grid, listing->rows->lines != NULL ? NULL : _ ("Module"));
  for (gsize i = 0; i < self.listed.len; i++)
    {
      add_row (&self, grid, names, &self.listed.data[i]);
      cg_row_set_unref (self.listed.data[i].rows);
    }

  cg_grid_write (grid, report->output);
  write_footnotes (&self, listing, &left_out);
  cg_report_write_runs (report, TRUE);
  cg_vec_clear (&self.columns);
  cg_vec_clear (&self.listed);
  cg_vec_clear (&self.functions);
}
