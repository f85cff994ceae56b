/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes a call graph with every real metric. A single profile that was recorded as a call graph
 * keeps its lines, and anything else is written by function. KCachegrind reads no negative cost,
 * so a comparison has two events for each metric, one for each side. */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-call-graph.h"
#include "base/cg-escape.h"
#include "export/cg-export.h"
#include "report/cg-describe.h"

/* callgrind_annotate takes the cost of a call whose count is 0 for the caller's own, but lists a
 * function's lines from another file apart. Such calls are put in this file if they have no line.
 */
#define UNCOUNTED_CALLS_FILE "[in its callees]"

/* KCachegrind works out the inclusive cost of a called function from the calls to it alone. If
 * such a function is also the root of some stacks, a made-up function of this name calls it for
 * those. */
#define NO_CALLER "[no caller]"

enum
{
  MODULES,
  FILES,
  NAMES,
  N_TABLES
};

typedef struct
{
  guint metric;
  CgSide side;
  CgNumbers costs; /* by row of `line_costs` */
} Event;

typedef struct
{
  const CgExport *export;
  CgAggregate *aggregate;
  GString *out;
  CgStrings tables[N_TABLES];
  CG_VEC (Event) events;
  GPtrArray *omissions;

  /* The rows to write. They use the profile set's function ids, and have no tracks. A function
   * of CG_NONE stands for NO_CALLER. */
  CG_VEC (CgLineCost) line_costs;
  CgIndex line_cost_index;
  CgNumbers counts;
  CgCosts sums[2]; /* by side and real metric, before any scaling */
} Writer;

static void
writer_clear (Writer *self)
{
  for (guint table = 0; table < N_TABLES; table++)
    cg_strings_clear (&self->tables[table]);
  for (gsize i = 0; i < self->events.len; i++)
    cg_vec_clear (&self->events.data[i].costs);
  cg_vec_clear (&self->events);
  g_ptr_array_unref (self->omissions);
  cg_vec_clear (&self->line_costs);
  cg_index_clear (&self->line_cost_index);
  cg_vec_clear (&self->counts);
  cg_costs_clear (&self->sums[CG_AFTER]);
  cg_costs_clear (&self->sums[CG_BEFORE]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

/* @costs are one side's, by real metric. The format has one count for a call, which would mean
 * nothing in a comparison. */
static void
add_line_cost (Writer *self, CgSide side, CgLineCost line_cost, gint64 count, const gint64 *costs)
{
  guint32 row = cg_index_intern_record (&self->line_cost_index, &self->line_costs, &line_cost,
                                        sizeof line_cost);

  cg_vec_extend (&self->counts, self->line_costs.len, 0);
  if (!cg_aggregate_is_comparison (self->aggregate))
    self->counts.data[row] += count;
  for (guint real = 0; real < self->aggregate->metrics.n_real; real++)
    cg_costs_add (&self->sums[side], real, row, costs[real]);
}

/* Many lines have a mean of less than one sample. Rounding the running sums of the own costs keeps
 * their total. */
static void
weigh_event (Writer *self, Event *event)
{
  const CgAggregate *aggregate = self->aggregate;
  const CgCosts *sums = &self->sums[event->side];
  gboolean carries = cg_aggregate_has_runs (aggregate) && event->metric < aggregate->metrics.n_real;
  gint64 own_sum = 0;

  for (gsize row = 0; row < self->line_costs.len; row++)
    {
      gboolean is_carried = carries && self->line_costs.data[row].callee == CG_NONE;
      gint64 before = is_carried ? own_sum : 0;

      cg_vec_push (&event->costs,
                   cg_aggregate_weigh (aggregate, event->side, event->metric, real,
                                       before + cg_costs_get (sums, real, row))
                       - cg_aggregate_weigh (aggregate, event->side, event->metric, real, before));
      own_sum += is_carried ? cg_costs_get (sums, event->metric, row) : 0;
    }
}

/* A count of 0 would say that the calls were not counted. */
static void
weigh_rows (Writer *self)
{
  for (gsize i = 0; i < self->events.len; i++)
    weigh_event (self, &self->events.data[i]);
  for (gsize row = 0; row < self->counts.len; row++)
    if (self->counts.data[row] > 0)
      self->counts.data[row] =
          MAX (cg_aggregate_get_mean (self->aggregate, CG_AFTER, self->counts.data[row]), 1);
}

static void
add_lines (Writer *self, gint64 *costs)
{
  const CgGraphLines *lines = &self->aggregate->graphs[0]->lines;

  for (gsize i = 0; i < cg_graph_lines_count (lines); i++)
    {
      CgLineCost line = cg_graph_lines_get (lines, i);

      if (!cg_graph_lines_has (lines, i))
        continue;
      for (guint real = 0; real < self->aggregate->metrics.n_real; real++)
        costs[real] = cg_graph_lines_get_cost (lines, i, real);
      line.track = 0;
      add_line_cost (self, CG_AFTER, line, cg_graph_lines_get_calls (lines, i), costs);
    }
}

static void
add_function (Writer *self, CgSide side, CgFunctionId function, gint64 *costs)
{
  const CgCallGraph *graph = cg_aggregate_get_graph (self->aggregate, side);

  if (!graph->is_present[function])
    return;
  for (guint real = 0; real < self->aggregate->metrics.n_real; real++)
    costs[real] = graph->self[real][function];
  add_line_cost (self, side, (CgLineCost){ function, CG_NONE, CG_NONE }, 0, costs);
  for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
    {
      for (guint real = 0; real < self->aggregate->metrics.n_real; real++)
        costs[real] = graph->edge_costs[real][edge];
      add_line_cost (self, side, (CgLineCost){ function, graph->callees[edge], CG_NONE },
                     graph->counts[edge], costs);
    }
}

static void
add_called_roots (Writer *self, gint64 *costs)
{
  const CgCallTree *call_tree = self->aggregate->call_tree;
  const CgCallGraph *graph = cg_aggregate_get_graph (self->aggregate, CG_AFTER);

  for (guint32 root = 0; root < call_tree->n_nodes; root = call_tree->ends[root])
    {
      CgFunctionId function = call_tree->functions[root];

      if (graph->first_in[function + 1] == graph->first_in[function])
        continue;
      for (guint real = 0; real < self->aggregate->metrics.n_real; real++)
        costs[real] = cg_call_tree_get_inclusive (call_tree, call_tree->sums[CG_AFTER][real], root);
      add_line_cost (self, CG_AFTER, (CgLineCost){ CG_NONE, function, CG_NONE },
                     cg_call_tree_get_calls (call_tree, CG_AFTER, root), costs);
    }
}

static void
add_line_costs (Writer *self)
{
  CgAggregate *aggregate = self->aggregate;
  g_autofree gint64 *costs = g_new0 (gint64, aggregate->metrics.n_real);

  if (!cg_aggregate_has_stacks (aggregate) && !cg_aggregate_is_comparison (aggregate))
    {
      add_lines (self, costs);
      return;
    }
  for (CgFunctionId function = 0; function < aggregate->profile_set->functions.len; function++)
    for (CgSide side = 0; side < aggregate->n_sides; side++)
      add_function (self, side, function, costs);
  if (aggregate->has_stats && !cg_aggregate_is_comparison (aggregate))
    add_called_roots (self, costs);
}

static gboolean
has_negatives (const Event *sides, guint n_sides)
{
  for (CgSide side = 0; side < n_sides; side++)
    for (gsize row = 0; row < sides[side].costs.len; row++)
      if (sides[side].costs.data[row] < 0)
        return TRUE;
  return FALSE;
}

static void
omit_negative_events (Writer *self, CgOutput *output)
{
  guint n_sides = self->aggregate->n_sides;
  gsize n_kept = 0;

  for (gsize i = 0; i < self->events.len; i += n_sides)
    {
      Event *sides = &self->events.data[i];
      gboolean is_omitted = has_negatives (sides, n_sides);

      if (is_omitted)
        g_ptr_array_add (self->omissions, cg_export_omit_negative (self->export, sides->metric,
                                                                   "Callgrind", output));
      for (CgSide side = 0; side < n_sides; side++)
        if (is_omitted)
          cg_vec_clear (&sides[side].costs);
        else
          self->events.data[n_kept++] = sides[side];
    }
  self->events.len = n_kept;
}

/* Each name is written with a number, as "(1) name", so that a name which starts like such a
 * number cannot be misread. A blank name would leave its number undefined, so it becomes "???". */
static void
put_name (Writer *self, const char *key, guint table, const char *name)
{
  gsize n_known = self->tables[table].texts.len;
  const char *text = name != NULL && name[strspn (name, " ")] != '\0' ? name : "???";
  CgStringId id = cg_strings_intern (&self->tables[table], text, -1);

  g_string_append_printf (self->out, "%s=(%u)", key, id);
  if (id == n_known)
    cg_escape_controls (g_string_append_c (self->out, ' '), text);
  g_string_append_c (self->out, '\n');
}

static const CgFunctionInfo *
get_function (const Writer *self, CgFunctionId id)
{
  static const CgFunctionInfo no_caller = { NO_CALLER };

  return id != CG_NONE ? cg_aggregate_get_function (self->aggregate, id) : &no_caller;
}

static void
put_function (Writer *self, CgFunctionId id, gboolean is_callee)
{
  const CgFunctionInfo *function = get_function (self, id);

  put_name (self, is_callee ? "cob" : "ob", MODULES, function->module);
  put_name (self, is_callee ? "cfi" : "fl", FILES, function->file);
  put_name (self, is_callee ? "cfn" : "fn", NAMES, function->name);
}

static const char *
get_file (const Writer *self, gsize row)
{
  const CgLineCost *line_cost = &self->line_costs.data[row];

  if (line_cost->callee != CG_NONE && self->counts.data[row] == 0 && line_cost->line == 0)
    return UNCOUNTED_CALLS_FILE;
  return line_cost->file != CG_NONE
             ? cg_profile_string (self->aggregate->sides[0].profile, line_cost->file)
             : get_function (self, line_cost->function)->file;
}

static void
write_line_costs (Writer *self, CgOutput *output)
{
  const char *file = NULL;

  for (gsize row = 0; row < self->line_costs.len && cg_output_pass (output); row++)
    {
      const CgLineCost *line_cost = &self->line_costs.data[row];

      if (row == 0 || line_cost->function != line_cost[-1].function)
        {
          put_function (self, line_cost->function, FALSE);
          file = get_function (self, line_cost->function)->file;
        }
      if (get_file (self, row) != file)
        put_name (self, "fi", FILES, file = get_file (self, row));
      if (line_cost->callee != CG_NONE)
        {
          put_function (self, line_cost->callee, TRUE);
          g_string_append_printf (self->out, "calls=%" G_GINT64_FORMAT " 0\n",
                                  self->counts.data[row]);
        }
      cg_append_number (self->out, line_cost->line);
      for (gsize i = 0; i < self->events.len; i++)
        cg_append_number (g_string_append_c (self->out, ' '), self->events.data[i].costs.data[row]);
      g_string_append_c (self->out, '\n');
    }
}

static void
write_totals (Writer *self)
{
  g_string_append (self->out, "\ntotals:");
  for (gsize i = 0; i < self->events.len; i++)
    {
      guint64 total = 0;

      for (gsize row = 0; row < self->line_costs.len; row++)
        if (self->line_costs.data[row].callee == CG_NONE)
          total += self->events.data[i].costs.data[row];
      cg_append_number (g_string_append_c (self->out, ' '), total);
    }
  g_string_append_c (self->out, '\n');
}

static void
put_header (Writer *self, const char *key, const char *text)
{
  cg_escape_controls (g_string_append (self->out, key), text);
  g_string_append_c (self->out, '\n');
}

static char *
name_event (const Writer *self, const Event *event)
{
  g_autofree char *name =
      cg_escape_controls_dup (cg_aggregate_get_metric (self->aggregate, event->metric)->name);
  const char *side = event->side == CG_AFTER ? "_after" : "_before";

  return g_strconcat (g_strdelimit (name, " ", '_'),
                      cg_aggregate_is_comparison (self->aggregate) ? side : "", NULL);
}

/* The format has no units, but by custom a long name ends with one in brackets. */
static const char *
spell_unit (const CgMetric *metric)
{
  if (metric->unit == CG_UNIT_COUNT || strchr (cg_metric_get_title (metric), '(') != NULL)
    return "";
  if (metric->unit == CG_UNIT_BYTES)
    return metric->scale == 1 ? " (bytes)" : "";
  return metric->scale == 1         ? " (ns)"
         : metric->scale == 1000    ? " (us)"
         : metric->scale == 1000000 ? " (ms)"
                                    : "";
}

static void
write_long_name (Writer *self, const Event *event)
{
  const CgMetric *metric = cg_aggregate_get_metric (self->aggregate, event->metric);
  const char *side = event->side == CG_AFTER ? _ ("After: ") : _ ("Before: ");
  g_autofree char *name = name_event (self, event);
  g_autofree char *line =
      g_strconcat (name, " : ", cg_aggregate_is_comparison (self->aggregate) ? side : "",
                   cg_metric_get_title (metric), spell_unit (metric), NULL);

  /* In an "event:" line a name may hold only letters, digits and underscores, so other events
   * get no long name. */
  if (name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0')
    put_header (self, "event: ", line);
}

static void
write_header (Writer *self)
{
  const CgAggregate *aggregate = self->aggregate;
  g_autofree char *program = cg_describe_program (aggregate->sides[0].profile);

  g_string_append (self->out,
                   "# callgrind format\nversion: 1\ncreator: Callgrove " CG_VERSION "\n");
  if (program != NULL)
    put_header (self, "cmd: ", program);
  if (!aggregate->has_calls || cg_aggregate_is_comparison (aggregate))
    put_header (self, "desc: Calls: ",
                "not counted; callgrind_annotate needs --threshold=100 to list every function");
  for (guint i = 0; i < aggregate->warnings->len; i++)
    put_header (self, "desc: Warning: ", aggregate->warnings->pdata[i]);
  for (guint i = 0; i < self->omissions->len; i++)
    put_header (self, "desc: Warning: ", self->omissions->pdata[i]);

  g_string_append (self->out, "positions: line\n");
  for (gsize i = 0; i < self->events.len; i++)
    write_long_name (self, &self->events.data[i]);
  g_string_append (self->out, "events:");
  for (gsize i = 0; i < self->events.len; i++)
    {
      g_autofree char *name = name_event (self, &self->events.data[i]);

      g_string_append_printf (self->out, " %s", name);
    }
  g_string_append (self->out, "\n\n");
}

void
cg_export_write_callgrind (const CgExport *export, CgOutput *output)
{
  CgAggregate *aggregate = export->aggregate;
  g_auto (Writer) self = { export, aggregate, output->buffer,
                           .omissions = g_ptr_array_new_with_free_func (g_free) };

  for (guint table = 0; table < N_TABLES; table++)
    cg_strings_init (&self.tables[table]);
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    for (CgSide side = 0; side < aggregate->n_sides; side++)
      if (metric < aggregate->metrics.n_real || metric == export->metric)
        cg_vec_push (&self.events, (Event){ metric, side });
  add_line_costs (&self);
  weigh_rows (&self);
  omit_negative_events (&self, output);
  if (output->error != NULL)
    return;
  write_header (&self);
  write_line_costs (&self, output);
  write_totals (&self);
}
