/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tools/cg-graph-layout.h"

#include "base/io/cg-subprocess.h"

#define POINTS_PER_INCH 72.0

static char *
describe (const CgSubgraph *graph, CgPoint node_size)
{
  char width[G_ASCII_DTOSTR_BUF_SIZE], height[G_ASCII_DTOSTR_BUF_SIZE];
  GString *text = g_string_new (NULL);

  g_string_printf (
      text,
      "digraph {\nranksep=0.25; nodesep=0.25; nslimit=4;\nnode [shape=box, fixedsize=true, "
      "label=\"\", width=%s, height=%s];\nedge [label=\"0000000\", fontsize=13];\n",
      g_ascii_formatd (width, sizeof width, "%f", node_size.x / POINTS_PER_INCH),
      g_ascii_formatd (height, sizeof height, "%f", node_size.y / POINTS_PER_INCH));
  for (guint32 node = 0; node < graph->nodes.len; node++)
    if (graph->nodes.data[node].cycle != CG_NONE)
      g_string_append_printf (text, "subgraph cluster%u { margin=14; %u; }\n",
                              graph->nodes.data[node].cycle, node);
    else
      g_string_append_printf (text, "%u;\n", node);
  for (gsize i = 0; i < graph->edges.len; i++)
    g_string_append_printf (text, "%u -> %u;\n", graph->edges.data[i].caller,
                            graph->edges.data[i].callee);
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static CgPoint
read_point (const CgGraphLayout *layout, char **words)
{
  return (CgPoint){ g_ascii_strtod (words[0], NULL) * POINTS_PER_INCH,
                    layout->size.y - g_ascii_strtod (words[1], NULL) * POINTS_PER_INCH };
}

/* "edge TAIL HEAD N X1 Y1 ... LABEL X Y STYLE COLOUR" */
static void
read_edge (CgGraphLayout *layout, char **words, guint n_words)
{
  const CgSubgraph *graph = layout->subgraph;
  guint64 caller = g_ascii_strtoull (words[1], NULL, 10);
  guint64 callee = g_ascii_strtoull (words[2], NULL, 10);
  guint64 n_points = g_ascii_strtoull (words[3], NULL, 10);

  for (gsize i = 0; i < graph->edges.len && n_points < n_words && n_words >= 7 + 2 * n_points; i++)
    if (graph->edges.data[i].caller == caller && graph->edges.data[i].callee == callee)
      {
        for (guint point = 0; point < n_points; point++)
          cg_vec_push (&layout->curves[i], read_point (layout, words + 4 + 2 * point));
        layout->labels[i] = read_point (layout, words + 5 + 2 * n_points);
      }
}

static void
read_plain (CgGraphLayout *layout, const char *output)
{
  g_autoptr (GString) joined = g_string_new (output);
  g_auto (GStrv) lines = NULL;

  g_string_replace (joined, "\\\n", "", 0);
  lines = g_strsplit (joined->str, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (lines[i], " ", -1);
      guint n_words = g_strv_length (words);

      if (n_words < 4)
        continue;
      if (g_str_equal (words[0], "graph"))
        layout->size = (CgPoint){ g_ascii_strtod (words[2], NULL) * POINTS_PER_INCH,
                                  g_ascii_strtod (words[3], NULL) * POINTS_PER_INCH };
      else if (g_str_equal (words[0], "node")
               && g_ascii_strtoull (words[1], NULL, 10) < layout->subgraph->nodes.len)
        layout->centres[g_ascii_strtoull (words[1], NULL, 10)] = read_point (layout, words + 2);
      else if (g_str_equal (words[0], "edge"))
        read_edge (layout, words, n_words);
    }
}

CgGraphLayout *
cg_graph_layout_new (CgSubgraph *subgraph, CgPoint node_size, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (CgGraphLayout) layout = g_new0 (CgGraphLayout, 1);
  g_autoptr (GSubprocess) dot =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                            | G_SUBPROCESS_FLAGS_STDERR_PIPE | CG_SUBPROCESS_WITHOUT_FORK,
                        NULL, "dot", "-Tplain", NULL);
  g_autofree char *input = describe (subgraph, node_size);
  g_autofree char *output = NULL;
  g_autofree char *complaint = NULL;

  *layout = (CgGraphLayout){ subgraph,
                             { 0, 0 },
                             node_size,
                             g_new0 (CgPoint, subgraph->nodes.len),
                             g_new0 (CgPoints, subgraph->edges.len),
                             g_new0 (CgPoint, subgraph->edges.len) };
  if (dot == NULL)
    {
      cg_fail (error, CG_ERROR_FAILED,
               _ ("The graph is laid out by the program “dot”. Install Graphviz to get it."));
      return NULL;
    }
  if (!cg_subprocess_communicate (dot, input, cancellable, &output, &complaint, error))
    return NULL;
  read_plain (layout, output);
  if (layout->size.x <= 0 && subgraph->nodes.len > 0)
    {
      cg_fail (error, CG_ERROR_FAILED, _ ("Graphviz could not lay out the graph: %s"),
               g_strstrip (complaint));
      return NULL;
    }
  return g_steal_pointer (&layout);
}

void
cg_graph_layout_free (CgGraphLayout *layout)
{
  for (gsize i = 0; i < layout->subgraph->edges.len; i++)
    cg_vec_clear (&layout->curves[i]);
  g_free (layout->curves);
  g_free (layout->centres);
  g_free (layout->labels);
  cg_subgraph_free (layout->subgraph);
  g_free (layout);
}
