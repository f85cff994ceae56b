/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the parts of callgrove-cli share. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "jobs/cg-sources.h"
#include "report/cg-listing.h"

typedef enum
{
  CG_EXIT_DONE,
  CG_EXIT_FAILED,
  CG_EXIT_USAGE,
  CG_EXIT_REGRESSION,
} CgExit;

typedef enum
{
  CG_CLI_TEXT,
  CG_CLI_JSON,
  CG_CLI_CSV,
  CG_CLI_MARKDOWN,
} CgCliFormat;

/* A message of several lines. The error's code is the CgExit to end with. */
#define CG_CLI_LIST_ERROR (g_quark_from_static_string ("cg-cli-list-error"))

typedef struct _CgCli CgCli;

typedef struct
{
  const char *name;
  gboolean takes_function;
  const char *summary;
  /* Checks the options before any file is read. May be NULL. */
  gboolean (*prepare) (CgCli *cli, GError **error);
  gboolean (*run) (CgCli *cli, GError **error);
} CgCommand;

struct _CgCli
{
  const CgCommand *command;
  CgSources sources;
  CgQuery *query;
  GPtrArray *warnings;

  CgCliFormat format;
  char *metric_name;
  gint64 limit;       /* negative if not given */
  gint64 depth;       /* 0 for all */
  double min_percent; /* negative if not given */
  gboolean sorts_by_self;
  gboolean shows_full_names;
  char *function_name;
  char *module_name;
  char *file_name;
  char *export_kind;
  char *output_path;
  GStrv suppression_paths;
  GStrv limits;
  gboolean allows_incomplete;

  /* Once the files are read. */
  CgAggregate *aggregate;
  guint metric;
  CgOutput output;
  CgExit status;
};

/* cg-cli-messages.c: these write to standard error. A warning also joins the answer's `warnings`,
 * and is given only once. */
void cg_cli_complain (const char *heading, const char *message);
void cg_cli_warn (CgCli *cli, const char *warning);
CgExit cg_cli_report_error (const GError *error);

/* cg-cli-options.c. @commands ends with a zeroed one. Leaves `command` NULL if there is nothing to
 * run. */
gboolean cg_cli_parse (CgCli *cli, const CgCommand *commands, GStrv *arguments, GError **error);

/* cg-cli-progress.c: cg_sources_load(), with a progress line on a terminal if that takes long. */
CgProfileSet *cg_cli_load (CgCli *cli, GError **error);

/* cg-cli-lookup.c: the row of a function table that the user means by @name, or CG_NONE. */
guint32 cg_cli_find_function (const CgCli *cli, const CgRowSet *functions, const char *name,
                              GError **error);

/* cg-cli-text.c */
void cg_cli_write_text (CgCli *cli, const CgListing *listing);
char *cg_cli_describe_cut_off (const CgCli *cli, const CgLeftOut *left_out);

/* The commands. */
gboolean cg_cli_run_info (CgCli *cli, GError **error);
gboolean cg_cli_run_functions (CgCli *cli, GError **error);
gboolean cg_cli_run_callers (CgCli *cli, GError **error);
gboolean cg_cli_run_callees (CgCli *cli, GError **error);
gboolean cg_cli_run_lines (CgCli *cli, GError **error);
gboolean cg_cli_run_top_down (CgCli *cli, GError **error);
gboolean cg_cli_run_bottom_up (CgCli *cli, GError **error);
gboolean cg_cli_run_cycles (CgCli *cli, GError **error);
gboolean cg_cli_prepare_export (CgCli *cli, GError **error);
gboolean cg_cli_run_export (CgCli *cli, GError **error);
gboolean cg_cli_prepare_check (CgCli *cli, GError **error);
gboolean cg_cli_run_check (CgCli *cli, GError **error);
