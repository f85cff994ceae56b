/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of callgrove-cli: what was asked for, and then what was read. Only the main thread
 * uses it. It owns all that it holds, and lives until the process exits. Reports and scopes
 * borrow from it. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "analysis/source/cg-code-search.h"
#include "jobs/cg-sources.h"
#include "report/cg-report.h"
#include "symbols/binaries/cg-disassembly.h"

typedef enum
{
  CG_EXIT_DONE,
  CG_EXIT_FAILED,
  CG_EXIT_USAGE,
  CG_EXIT_REGRESSION,
  CG_EXIT_UNDECIDED, /* A limit was exceeded, but the runs cannot tell that from noise. */
} CgExit;

typedef struct _CgCli CgCli;

typedef struct
{
  const char *name;
  gboolean takes_function;
  const char *summary;
  /* Checks the options before any file is read. May be NULL. */
  gboolean (*prepare) (CgCli *cli, GError **error);
  gboolean (*run) (CgCli *cli, GError **error);
  gboolean takes_program; /* in place of files, so that nothing is read before it runs */
} CgCommand;

struct _CgCli
{
  const CgCommand *command;
  CgSources sources;
  CgQuery *query;
  GPtrArray *warnings;

  CgReportFormat format;
  char *metric_name;
  gint64 limit;       /* negative if not given */
  gint64 depth;       /* 0 for all */
  double min_percent; /* negative if not given */
  CgMeasure sort;
  gboolean shows_full_names;
  CgSyntax syntax;
  char *function_name;
  char *module_name;
  char *file_name;
  char *export_kind;
  char *output_path;
  GStrv suppression_paths;
  GStrv limits;
  gboolean allows_incomplete;
  gboolean omits_source;
  GStrv program;
  char *base_program;
  char *recording_kind;
  int n_runs;
  int process;

  /* The state of the run. The first two are set once the files are read. */
  CgAggregate *aggregate;
  guint metric;
  CgOutput output;
  CgExit status;
};

static inline CgReport
cg_cli_get_report (CgCli *cli)
{
  return (CgReport){ cli->aggregate,        cli->metric,   cli->format,
                     cli->shows_full_names, cli->warnings, &cli->output };
}

/* It borrows from @cli. */
static inline CgCodeSearch
cg_cli_get_search (const CgCli *cli)
{
  return (CgCodeSearch){ NULL, cli->sources.source_folders, cli->sources.binaries };
}

static inline CgFunctionScope
cg_cli_get_scope (const CgCli *cli)
{
  return (CgFunctionScope){ cli->module_name, cli->file_name };
}
