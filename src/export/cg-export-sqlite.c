/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tables of an aggregate as a database; docs/exports.md describes the schema. */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-call-graph.h"
#include "analysis/code/cg-line-table.h"
#include "analysis/rows/cg-row-set-builder.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "export/cg-export.h"
#include "report/cg-describe.h"

#include <sqlite3.h>

/* Within a version, tables and columns are only ever added. */
#define SCHEMA_VERSION "1"

static const char schema[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = " SCHEMA_VERSION
    "; BEGIN;\n"
    "CREATE TABLE info (key TEXT PRIMARY KEY, value TEXT);\n"
    "CREATE TABLE metrics (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, unit TEXT NOT NULL, "
    "formula TEXT, total INTEGER NOT NULL, base_total INTEGER);\n"
    "CREATE TABLE functions (id INTEGER PRIMARY KEY, name TEXT NOT NULL, module TEXT, file TEXT, "
    "calls INTEGER, base_calls INTEGER);\n"
    "CREATE TABLE function_costs (function INTEGER REFERENCES functions, metric INTEGER REFERENCES "
    "metrics, self INTEGER NOT NULL, base_self INTEGER, inclusive INTEGER NOT NULL, base_inclusive "
    "INTEGER, PRIMARY KEY (function, metric)) WITHOUT ROWID;\n"
    "CREATE TABLE edges (id INTEGER PRIMARY KEY, caller INTEGER NOT NULL REFERENCES functions, "
    "callee INTEGER NOT NULL REFERENCES functions, calls INTEGER, base_calls INTEGER);\n"
    "CREATE TABLE edge_costs (edge INTEGER REFERENCES edges, metric INTEGER REFERENCES metrics, "
    "cost INTEGER NOT NULL, base_cost INTEGER, PRIMARY KEY (edge, metric)) WITHOUT ROWID;\n"
    "CREATE TABLE nodes (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES nodes, function INTEGER "
    "NOT NULL REFERENCES functions, last_descendant INTEGER NOT NULL, calls INTEGER, base_calls "
    "INTEGER);\n"
    "CREATE TABLE node_costs (node INTEGER REFERENCES nodes, metric INTEGER REFERENCES metrics, "
    "self INTEGER NOT NULL, base_self INTEGER, PRIMARY KEY (node, metric)) WITHOUT ROWID;\n"
    "CREATE TABLE warnings (id INTEGER PRIMARY KEY, text TEXT NOT NULL);\n"
    "CREATE TABLE line_costs (function INTEGER REFERENCES functions, file TEXT, line INTEGER, "
    "metric INTEGER REFERENCES metrics, self INTEGER NOT NULL, base_self INTEGER);\n"
    "CREATE VIEW function_table AS SELECT f.name, f.module, f.file, m.name AS metric, c.self, "
    "c.inclusive, f.calls, c.base_self, c.base_inclusive, f.base_calls"
    " FROM function_costs c JOIN functions f ON f.id = c.function JOIN metrics m ON m.id = "
    "c.metric;\n"
    "CREATE VIEW edge_table AS SELECT a.name AS caller, b.name AS callee, m.name AS metric, "
    "c.cost, e.calls, c.base_cost, e.base_calls"
    " FROM edge_costs c JOIN edges e ON e.id = c.edge JOIN functions a ON a.id = e.caller JOIN "
    "functions b ON b.id = e.callee JOIN metrics m ON m.id = c.metric;\n";

typedef enum
{
  INFO,
  METRICS,
  FUNCTIONS,
  FUNCTION_COSTS,
  EDGES,
  EDGE_COSTS,
  NODES,
  NODE_COSTS,
  WARNINGS,
  LINE_COSTS,
  N_TABLES
} Table;

static const char *const inserts[N_TABLES] = {
  "INSERT INTO info VALUES (?, ?)",
  "INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?)",
  "INSERT INTO functions VALUES (?, ?, ?, ?, ?, ?)",
  "INSERT INTO function_costs VALUES (?, ?, ?, ?, ?, ?)",
  "INSERT INTO edges VALUES (?, ?, ?, ?, ?)",
  "INSERT INTO edge_costs VALUES (?, ?, ?, ?)",
  "INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?)",
  "INSERT INTO node_costs VALUES (?, ?, ?, ?)",
  "INSERT INTO warnings VALUES (?, ?)",
  "INSERT INTO line_costs VALUES (?, ?, ?, ?, ?, ?)",
};

typedef struct
{
  CgAggregate *aggregate;
  GCancellable *cancellable;
  sqlite3 *database;
  sqlite3_stmt *statements[N_TABLES];
  sqlite3_stmt *row; /* the statement that is being filled */
  int n_bound;
  int status; /* SQLITE_OK, or the first failure */
} Writer;

static void
begin_row (Writer *self, Table table)
{
  self->row = self->statements[table];
  self->n_bound = 0;
}

static void
bind_number (Writer *self, gint64 number, gboolean is_known)
{
  if (is_known)
    sqlite3_bind_int64 (self->row, ++self->n_bound, number);
  else
    sqlite3_bind_null (self->row, ++self->n_bound);
}

static void
bind_text (Writer *self, const char *text)
{
  sqlite3_bind_text (self->row, ++self->n_bound, text, -1, SQLITE_STATIC);
}

static void
bind_sides (Writer *self, gint64 after, gint64 before, gboolean is_known)
{
  bind_number (self, after, is_known);
  bind_number (self, before, is_known && cg_aggregate_is_comparison (self->aggregate));
}

static void
bind_value (Writer *self, CgRowSet *rows, guint32 row, CgValue value, guint metric)
{
  bind_sides (self, cg_row_set_get (rows, row, value, CG_AFTER, metric),
              cg_row_set_get (rows, row, value, CG_BEFORE, metric),
              value != CG_CALLS || rows->has_calls);
}

static void
end_row (Writer *self)
{
  if (self->status != SQLITE_OK)
    return;
  sqlite3_step (self->row);
  self->status =
      g_cancellable_is_cancelled (self->cancellable) ? SQLITE_INTERRUPT : sqlite3_reset (self->row);
}

static void
write_description (Writer *self)
{
  const CgAggregate *aggregate = self->aggregate;
  const CgProfile *profile = aggregate->sides[0].profile;
  g_autofree char *program = cg_describe_program (profile);
  const char *const info[][2] = {
    { "schema_version", SCHEMA_VERSION },
    { "callgrove_version", CG_VERSION },
    { "format", profile->format },
    { "command", program },
  };

  for (guint i = 0; i < G_N_ELEMENTS (info); i++)
    {
      begin_row (self, INFO);
      bind_text (self, info[i][0]);
      bind_text (self, info[i][1]);
      end_row (self);
    }
  for (guint i = 0; i < aggregate->warnings->len; i++)
    {
      begin_row (self, WARNINGS);
      bind_number (self, i, TRUE);
      bind_text (self, aggregate->warnings->pdata[i]);
      end_row (self);
    }
  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    {
      begin_row (self, METRICS);
      bind_number (self, i, TRUE);
      bind_text (self, cg_aggregate_get_metric (aggregate, i)->name);
      bind_text (self, cg_metric_get_unit_name (cg_aggregate_get_metric (aggregate, i)));
      bind_text (self, cg_aggregate_get_metric (aggregate, i)->formula);
      bind_sides (self, cg_aggregate_get_total (aggregate, CG_AFTER, i),
                  cg_aggregate_get_total (aggregate, CG_BEFORE, i), TRUE);
      end_row (self);
    }
}

static void
write_costs (Writer *self, Table table, guint32 id, CgRowSet *rows, guint32 row)
{
  for (guint metric = 0; metric < self->aggregate->metrics.list.len; metric++)
    {
      begin_row (self, table);
      bind_number (self, id, TRUE);
      bind_number (self, metric, TRUE);
      if (rows->has_self)
        bind_value (self, rows, row, CG_SELF, metric);
      bind_value (self, rows, row, CG_INCLUSIVE, metric);
      end_row (self);
    }
}

static void
write_functions (Writer *self)
{
  g_autoptr (CgRowSet) rows = cg_function_table_new (self->aggregate, NULL);

  for (guint32 row = 0; row < rows->n && self->status == SQLITE_OK; row++)
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (self->aggregate, rows->functions[row]);

      begin_row (self, FUNCTIONS);
      bind_number (self, rows->functions[row], TRUE);
      bind_text (self, function->name);
      bind_text (self, function->module);
      bind_text (self, function->file);
      bind_value (self, rows, row, CG_CALLS, 0);
      end_row (self);
      write_costs (self, FUNCTION_COSTS, rows->functions[row], rows, row);
    }
}

typedef struct
{
  CgRowSetBuilder builder;
  CgIds *callers;
} Edges;

static void
add_edge (const CgCallPart *part, gpointer data)
{
  Edges *edges = data;
  guint32 row = cg_row_set_builder_row (&edges->builder, cg_pair (part->caller, part->callee),
                                        part->callee, part->side);

  cg_row_set_builder_add_calls (&edges->builder, row, part);
  if (row == edges->callers->len)
    cg_vec_push (edges->callers, part->caller);
}

/* All caller-callee pairs at once. A row's function is the callee, and @callers has the caller. */
static CgRowSet *
list_edges (CgAggregate *aggregate, CgIds *callers, GCancellable *cancellable)
{
  Edges edges = { { aggregate }, callers };

  aggregate->model->each_call (aggregate, CG_NONE, CG_NONE, add_edge, &edges, cancellable);
  return cg_row_set_builder_finish (&edges.builder, FALSE, TRUE);
}

static void
write_edges (Writer *self)
{
  g_auto (CgIds) callers = { 0 };
  g_autoptr (CgRowSet) rows = list_edges (self->aggregate, &callers, self->cancellable);

  for (guint32 row = 0; row < callers.len && self->status == SQLITE_OK; row++)
    {
      begin_row (self, EDGES);
      bind_number (self, row, TRUE);
      bind_number (self, callers.data[row], TRUE);
      bind_number (self, rows->functions[row], TRUE);
      bind_value (self, rows, row, CG_CALLS, 0);
      end_row (self);
      write_costs (self, EDGE_COSTS, row, rows, row);
    }
}

static void
write_nodes (Writer *self)
{
  const CgCallTree *call_tree = self->aggregate->call_tree;

  for (guint32 node = 0; node < call_tree->n_nodes && self->status == SQLITE_OK; node++)
    {
      begin_row (self, NODES);
      bind_number (self, node, TRUE);
      bind_number (self, call_tree->parents[node], call_tree->parents[node] != CG_NONE);
      bind_number (self, call_tree->functions[node], TRUE);
      bind_number (self, call_tree->ends[node] - 1, TRUE);
      bind_sides (self, cg_call_tree_get_calls (call_tree, CG_AFTER, node),
                  cg_call_tree_get_calls (call_tree, CG_BEFORE, node), self->aggregate->has_calls);
      end_row (self);
    }
  for (guint32 leaf = 0; leaf < call_tree->n_leaves && self->status == SQLITE_OK; leaf++)
    for (guint metric = 0; metric < self->aggregate->metrics.list.len; metric++)
      {
        gint64 after = cg_call_tree_get_leaf_cost (self->aggregate, CG_AFTER, metric, leaf);
        gint64 before = cg_call_tree_get_leaf_cost (self->aggregate, CG_BEFORE, metric, leaf);

        if (after == 0 && before == 0)
          continue;
        begin_row (self, NODE_COSTS);
        bind_number (self, call_tree->leaf_nodes[leaf], TRUE);
        bind_number (self, metric, TRUE);
        bind_sides (self, after, before, TRUE);
        end_row (self);
      }
}

static void
write_lines (Writer *self)
{
  g_autoptr (CgLineTable) table = cg_line_table_new (self->aggregate, 0, self->cancellable);

  for (guint32 row = 0; row < table->locations.len && self->status == SQLITE_OK; row++)
    for (guint metric = 0; metric < self->aggregate->metrics.list.len; metric++)
      {
        const CgLocation *location = &table->locations.data[row];
        gint64 after = cg_costs_get (&table->self_costs[CG_AFTER], metric, row);
        gint64 before = cg_costs_get (&table->self_costs[CG_BEFORE], metric, row);

        if (after == 0 && before == 0)
          continue;
        begin_row (self, LINE_COSTS);
        bind_number (self, location->function, TRUE);
        bind_text (self, location->file);
        bind_number (self, location->line, location->line > 0);
        bind_number (self, metric, TRUE);
        bind_sides (self, after, before, TRUE);
        end_row (self);
      }
}

gboolean
cg_export_write_sqlite (const CgExport *export, const char *path, GCancellable *cancellable,
                        GError **error)
{
  /* The path is made absolute so that SQLite cannot take it for a URI. */
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  Writer self = { export->aggregate, cancellable };

  self.status =
      sqlite3_open_v2 (absolute, &self.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)
          ?: sqlite3_exec (self.database, schema, NULL, NULL, NULL);
  for (Table table = 0; table < N_TABLES && self.status == SQLITE_OK; table++)
    self.status =
        sqlite3_prepare_v2 (self.database, inserts[table], -1, &self.statements[table], NULL);
  if (self.status == SQLITE_OK)
    {
      write_description (&self);
      write_functions (&self);
      write_edges (&self);
      write_lines (&self);
      if (cg_aggregate_has_stacks (export->aggregate))
        write_nodes (&self);
    }
  self.status = self.status ?: sqlite3_exec (self.database, "COMMIT", NULL, NULL, NULL);

  for (Table table = 0; table < N_TABLES; table++)
    sqlite3_finalize (self.statements[table]);
  sqlite3_close (self.database);
  return !g_cancellable_set_error_if_cancelled (cancellable, error)
         && (self.status == SQLITE_OK
             || cg_fail (error, CG_ERROR_FAILED, "%s", sqlite3_errstr (self.status)));
}
