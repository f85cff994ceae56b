/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The heaviest functions and the calls between them, for Graphviz. */

#include "analysis/code/cg-line-table.h"
#include "analysis/layout/cg-subgraph.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "base/cg-escape.h"
#include "export/cg-export.h"
#include "report/cg-describe.h"
#include "report/cg-palette.h"
#include "symbols/names/cg-fit-name.h"

#define LIMITS ((CgSubgraphLimits){ .min_share = 0.005, .max_nodes = 80 })
#define MAX_LABEL_LENGTH 60
#define MAX_WARNINGS 3 /* The title is one string, so its warnings are limited. */
#define MAX_WARNING_LENGTH 300
#define MAX_TOOLTIP_LENGTH 2000 /* Graphviz refuses a string of more than 16 KiB */

/* Within quotes Graphviz reads backslash escapes and HTML entities. */
static void
put_text (GString *out, const char *text, glong max_length)
{
  g_autofree char *fitted = cg_fit_name (text, max_length);
  g_autofree char *plain = cg_escape_controls_dup (fitted);

  for (const char *at = plain; *at != '\0'; at++)
    {
      if (*at == '"' || *at == '\\')
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
      if (*at == '&')
        g_string_append (out, "amp;");
    }
}

/* Graphviz reads the backslashes of a tooltip twice. */
static void
put_tooltip (GString *out, const char *text)
{
  g_autoptr (GString) escaped = g_string_new (NULL);

  put_text (escaped, text, MAX_TOOLTIP_LENGTH);
  g_string_replace (escaped, "\\\\", "\\\\\\\\", 0);
  g_string_append (out, escaped->str);
}

static void
put_node (GString *out, const CgSubgraph *graph, guint32 node, CgSystemCode *system,
          const CgLineTable *lines)
{
  const CgAggregate *aggregate = graph->functions->aggregate;
  CgFunctionId function = cg_subgraph_get_function (graph, node);
  g_autofree char *name = cg_names_dup (NULL, aggregate->profile_set, function);
  g_autofree char *cost = cg_describe_row (graph->functions, graph->nodes.data[node].row,
                                           graph->metric, CG_STYLE_PLAIN);
  g_autofree char *place = cg_line_table_dup_place (lines, function);

  g_string_append_printf (out, "  n%u [label=\"", node);
  put_text (out, name, MAX_LABEL_LENGTH);
  put_text (g_string_append (out, "\\n"), cost, MAX_LABEL_LENGTH);
  put_tooltip (g_string_append (out, "\", tooltip=\""),
               cg_aggregate_get_function (aggregate, function)->name);
  if (place != NULL)
    put_tooltip (g_string_append (out, "  "), place);
  cg_color_append (g_string_append (out, "\", fillcolor=\""),
                   cg_palette_row ((CgScheme){ FALSE }, system, graph->functions,
                                   graph->nodes.data[node].row, graph->metric));
  g_string_append (out, "\"];\n");
  if (graph->nodes.data[node].cycle != CG_NONE)
    g_string_append_printf (out, "  subgraph cluster%u { label=\"\"; style=dashed; n%u; }\n",
                            graph->nodes.data[node].cycle, node);
}

static void
put_edge (GString *out, const CgSubgraph *graph, const CgGraphEdge *edge)
{
  const CgAggregate *aggregate = graph->functions->aggregate;
  g_autofree char *cost =
      cg_units_format (cg_aggregate_get_metric (aggregate, graph->metric), edge->cost,
                       cg_aggregate_is_comparison (aggregate) ? CG_STYLE_SIGNED : CG_STYLE_PLAIN);
  double share =
      (double) edge->span / MAX (cg_aggregate_get_whole (aggregate, CG_NET, graph->metric), 1);

  g_string_append_printf (out, "  n%u -> n%u [penwidth=%d, %s=\"", edge->caller, edge->callee,
                          (int) (1.5 + 5 * MIN (share, 1)), edge->has_cost ? "label" : "style");
  put_text (out, edge->has_cost ? cost : "dashed", MAX_LABEL_LENGTH);
  g_string_append (out, "\"];\n");
}

/* The lines under the title: what is left out, and the first warnings. */
static void
put_subtitle (GString *out, const CgSubgraph *graph)
{
  const GPtrArray *warnings = graph->functions->aggregate->warnings;

  if (graph->nodes.len < graph->functions->n)
    {
      g_autofree char *text =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "The heaviest %u of %u function",
                                        "The heaviest %u of %u functions", graph->functions->n),
                           (guint) graph->nodes.len, graph->functions->n);

      put_text (g_string_append (out, "\\n"), text, MAX_WARNING_LENGTH);
    }
  for (guint i = 0; i < MIN (warnings->len, MAX_WARNINGS); i++)
    {
      g_autofree char *text = g_strdup_printf (_ ("Warning: %s"), (char *) warnings->pdata[i]);

      put_text (g_string_append (out, "\\n"), text, MAX_WARNING_LENGTH);
    }
}

/* Some readers continue a comment on the next line if it ends in a backslash, so each ends in a
 * bracket. */
static void
put_comments (GString *out, const GPtrArray *warnings)
{
  for (guint i = 0; i < warnings->len; i++)
    {
      cg_escape_controls (g_string_append (out, "  // [Warning: "), warnings->pdata[i]);
      g_string_append (out, "]\n");
    }
}

void
cg_export_write_dot (const CgExport *export, CgOutput *output)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (export->aggregate, NULL);
  g_autoptr (CgSubgraph) graph =
      cg_subgraph_new (functions, CG_NONE, export->metric, LIMITS, output->cancellable);
  g_autoptr (CgLineTable) lines =
      cg_line_table_new (export->aggregate, export->metric, output->cancellable);
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (export->aggregate->profile_set, export->aggregate->query);
  g_autofree char *title = cg_describe_drawing (export->aggregate, export->metric, FALSE);
  GString *out = output->buffer;

  put_text (g_string_append (out, "digraph calls {\n  label=\""), title, MAX_TOOLTIP_LENGTH);
  put_subtitle (out, graph);
  g_string_append (out, "\";\n  labelloc=t;\n  fontname=\"sans-serif\";\n  node [shape=box, "
                        "style=\"filled,rounded\", fontname=\"sans-serif\"];\n  edge "
                        "[fontname=\"sans-serif\", fontsize=11];\n");
  put_comments (out, export->aggregate->warnings);
  for (guint32 node = 0; node < graph->nodes.len; node++)
    put_node (out, graph, node, system, lines);
  for (gsize i = 0; i < graph->edges.len; i++)
    put_edge (out, graph, &graph->edges.data[i]);
  g_string_append (out, "}\n");
}
