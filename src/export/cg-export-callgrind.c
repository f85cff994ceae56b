/* A call graph with every real metric. One Callgrind profile keeps its lines; anything else is
 * written by function, and a comparison as its changes. */

#include "analysis/cg-graph.h"
#include "base/cg-escape.h"
#include "export/cg-export.h"

enum
{
  MODULES,
  FILES,
  NAMES,
  N_TABLES
};

typedef struct
{
  CgMerged *merged;
  GString *out;
  CgStrings tables[N_TABLES];
  gint64 *costs; /* of the line that is written next */
} Writer;

/* Every name has a number, so none can be mistaken for one. A blank name would leave its number
 * undefined. */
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

static void
put_function (Writer *self, CgFunctionId id, gboolean is_callee)
{
  const CgFunctionInfo *function = cg_merged_get_function (self->merged, id);

  put_name (self, is_callee ? "cob" : "ob", MODULES, function->module);
  put_name (self, is_callee ? "cfi" : "fl", FILES, function->file);
  put_name (self, is_callee ? "cfn" : "fn", NAMES, function->name);
}

static void
put_costs (Writer *self, const char *before)
{
  g_string_append (self->out, before);
  for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
    cg_append_number (g_string_append_c (self->out, ' '), self->costs[metric]);
  g_string_append_c (self->out, '\n');
}

/* Readers take the cost of a call whose count is 0 for the caller's own. */
static void
put_call (Writer *self, CgFunctionId callee, gint64 count)
{
  put_function (self, callee, TRUE);
  g_string_append_printf (self->out, "calls=%" G_GINT64_FORMAT " 0\n", MAX (count, 1));
}

static void
write_places (Writer *self, CgOutput *output)
{
  const CgPart *part = &self->merged->sides[0];
  const CgProfile *profile = part->profile;
  const CgGraph *graph = self->merged->graphs[0];
  CgFunctionId function = CG_NONE;
  CgStringId file = CG_NONE;

  for (gsize i = 0; i < profile->places.len && cg_output_pass (output); i++)
    {
      const CgPlace *place = &profile->places.data[i];
      char line[16];

      if (!part->chosen_tracks[place->track])
        continue;
      if (graph->aliases[place->function] != function)
        {
          function = graph->aliases[place->function];
          file = profile->functions.data[place->function].file;
          put_function (self, function, FALSE);
        }
      if (place->file != file)
        put_name (self, "fi", FILES, cg_profile_string (profile, place->file));
      file = place->file;
      if (place->callee != CG_NONE)
        put_call (self, graph->aliases[place->callee], profile->place_calls.data[i]);
      for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
        self->costs[metric] = cg_costs_get (&profile->place_costs, part->columns[metric], i);
      g_snprintf (line, sizeof line, "%u", place->line);
      put_costs (self, line);
    }
}

static void
put_side_costs (Writer *self, CgSide side, gint64 *const *columns, guint32 row)
{
  for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
    self->costs[metric] = (side == CG_BEFORE ? -1 : 1)
                          * cg_merged_scale (self->merged, side, metric, columns[metric][row]);
  put_costs (self, "0");
}

/* Lines of one function add up, so each side writes its own. */
static void
write_functions (Writer *self, CgOutput *output)
{
  for (CgFunctionId function = 0;
       function < self->merged->subject->functions.len && cg_output_pass (output); function++)
    for (CgSide side = 0; side < self->merged->n_sides; side++)
      {
        const CgGraph *graph = cg_merged_get_graph (self->merged, side);

        if (!graph->is_present[function])
          continue;
        put_function (self, function, FALSE);
        put_side_costs (self, side, graph->self, function);
        for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1];
             edge++)
          {
            put_call (self, graph->callees[edge], graph->counts[edge]);
            put_side_costs (self, side, graph->edge_costs, edge);
          }
      }
}

static void
write_header (Writer *self)
{
  const CgProfile *profile = self->merged->sides[0].profile;

  g_string_append (self->out,
                   "# callgrind format\nversion: 1\ncreator: Callgrove " CG_VERSION "\n");
  if (profile->command != CG_NO_STRING)
    {
      cg_escape_controls (g_string_append (self->out, "cmd: "),
                          cg_profile_string (profile, profile->command));
      g_string_append_c (self->out, '\n');
    }
  if (!self->merged->has_calls)
    g_string_append (self->out, "desc: Calls: not counted, and written as 1\n");
  g_string_append (self->out, "positions: line\nevents:");
  for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
    {
      g_autofree char *name =
          cg_escape_controls_dup (cg_merged_get_metric (self->merged, metric)->name);

      g_string_append_printf (self->out, " %s", g_strdelimit (name, " ", '_'));
    }
  g_string_append (self->out, "\n\n");
}

void
cg_export_write_callgrind (const CgExport *export, CgOutput *output)
{
  CgMerged *merged = export->merged;
  g_autofree gint64 *costs = g_new (gint64, merged->metrics.n_real);
  Writer self = { merged, output->buffer, .costs = costs };

  for (guint table = 0; table < N_TABLES; table++)
    cg_strings_init (&self.tables[table]);
  write_header (&self);
  if (merged->is_graph && !cg_merged_is_comparison (merged))
    write_places (&self, output);
  else
    write_functions (&self, output);

  for (guint metric = 0; metric < merged->metrics.n_real; metric++)
    costs[metric] = cg_merged_get_total (merged, CG_NET, metric);
  /* Scaled costs are rounded one by one, and may miss their total. */
  if (!merged->query->normalizes)
    put_costs (&self, "\ntotals:");
  for (guint table = 0; table < N_TABLES; table++)
    cg_strings_clear (&self.tables[table]);
}
