/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/cg-cli-options.h"
#include "analysis/query/cg-block-filter.h"
#include "analysis/query/cg-suppressions.h"

#include <locale.h>

#define NOT_GIVEN G_MININT

/* The options that still have to be checked or converted, as they were typed. Texts are declared
 * as file names, so that GLib leaves their bytes alone in any locale. */
typedef struct
{
  gboolean shows_version;
  gboolean are_runs;
  gboolean are_parts;
  gboolean are_series;
  int snapshots[2]; /* by side */
  char *block_limits[4];
  char *format;
  char *sort;
  char *syntax;
  char *min_percent;
  char *times[2][2]; /* by side: from and until */
  GStrv formulas;
  GStrv filters[CG_FILTER_LABEL + 1];
  GStrv words;
} RawOptions;

static void
raw_options_clear (RawOptions *raw)
{
  g_free (raw->format);
  g_free (raw->sort);
  g_free (raw->syntax);
  g_free (raw->min_percent);
  for (guint i = 0; i < 4; i++)
    g_free (raw->times[i / 2][i % 2]);
  for (guint i = 0; i < G_N_ELEMENTS (raw->block_limits); i++)
    g_free (raw->block_limits[i]);
  for (guint i = 0; i < G_N_ELEMENTS (raw->filters); i++)
    g_strfreev (raw->filters[i]);
  g_strfreev (raw->formulas);
  g_strfreev (raw->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RawOptions, raw_options_clear)

#define FLAG G_OPTION_ARG_NONE
#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY

static void
add_options (GOptionContext *context, CgCli *cli, RawOptions *raw)
{
  CgQuery *query = cli->query;
  const GOptionEntry entries[] = {
    { "format", 0, 0, TEXT, &raw->format,
      N_ ("text (the default), json or csv; check also has markdown"), N_ ("FORMAT") },
    { "metric", 'm', 0, TEXT, &cli->metric_name, N_ ("The metric to sort and prune by"),
      N_ ("NAME") },
    { "sort", 0, 0, TEXT, &raw->sort,
      N_ ("By inclusive (the default) or self cost, or by the size or lifetime of blocks"),
      N_ ("NAME") },
    { "limit", 'n', 0, G_OPTION_ARG_INT64, &cli->limit, N_ ("At most N rows; 0 is all"), "N" },
    { "depth", 0, 0, G_OPTION_ARG_INT64, &cli->depth, N_ ("At most N levels of a tree"), "N" },
    /* xgettext:no-c-format */
    { "min-percent", 0, 0, TEXT, &raw->min_percent, N_ ("Leave out rows below P% of the total"),
      "P" },
    { "full-names", 0, 0, FLAG, &cli->shows_full_names, N_ ("Do not shorten names in text") },
    { "module", 0, 0, TEXT, &cli->module_name,
      N_ ("The module of FUNCTION, to tell equal names apart"), N_ ("NAME") },
    { "file", 0, 0, TEXT, &cli->file_name, N_ ("The source file of FUNCTION, likewise"),
      N_ ("NAME") },
    { "define", 0, 0, TEXTS, &raw->formulas, N_ ("A derived metric, as L1m=I1mr+D1mr+D1mw"),
      N_ ("NAME=FORMULA") },
    { "base", 'b', 0, TEXTS, &cli->sources.paths[CG_BEFORE],
      N_ ("Compare: every cost is FILE’s minus the base’s"), N_ ("FILE") },
    { "runs", 0, 0, FLAG, &raw->are_runs,
      N_ ("Several files are repeated runs: show their mean, and tell change from noise") },
    { "sum", 0, 0, FLAG, &raw->are_parts, N_ ("Several files are parts of one run: add them up") },
    { "series", 0, 0, FLAG, &raw->are_series,
      N_ ("Several files are dumps of one process, one after another") },
    { "snapshot", 0, 0, G_OPTION_ARG_INT, &raw->snapshots[CG_AFTER],
      N_ ("Show this dump of a series, or this snapshot of Massif"), "N" },
    { "base-snapshot", 0, 0, G_OPTION_ARG_INT, &raw->snapshots[CG_BEFORE],
      N_ ("The base’s snapshot; without --base, in FILE itself"), "N" },
    { "by-detail", 0, 0, FLAG, &cli->sources.is_by_detail,
      N_ ("Tell timed calls apart by their detail, such as Clang’s headers") },
    { "normalize", 0, 0, FLAG, &query->normalizes, N_ ("Scale the base to the same total first") },
    { "pair-module", 0, 0, TEXTS, &cli->sources.renames,
      N_ ("Treat a renamed program or library as the same"), N_ ("OLD=NEW") },
    { "binaries", 0, 0, TEXTS, &cli->sources.binaries.folders,
      N_ ("Look for the recorded programs and their debug files here too"), N_ ("FOLDER") },
    { "sysroot", 0, 0, TEXT, &cli->sources.binaries.sysroot,
      N_ ("Look for them below this copy of the recorded system"), N_ ("FOLDER") },
    { "sources", 0, 0, TEXTS, &cli->sources.source_folders, N_ ("Look for source files here too"),
      N_ ("FOLDER") },
    { "syntax", 0, 0, TEXT, &raw->syntax, N_ ("For instructions: att (the default) or intel"),
      N_ ("NAME") },
    { "from", 0, 0, TEXT, &raw->times[CG_AFTER][0], N_ ("Start of a time range, as 1.5s or 200ms"),
      N_ ("TIME") },
    { "until", 0, 0, TEXT, &raw->times[CG_AFTER][1], N_ ("End of the time range"), N_ ("TIME") },
    { "base-from", 0, 0, TEXT, &raw->times[CG_BEFORE][0],
      N_ ("Start of the base’s range; without --base, in FILE itself"), N_ ("TIME") },
    { "base-until", 0, 0, TEXT, &raw->times[CG_BEFORE][1], N_ ("End of the base’s range"),
      N_ ("TIME") },
    { "still-held", 0, 0, FLAG, &query->counts_held,
      N_ ("In a range, leaked is what was allocated in it and is held at its end") },
    { "min-size", 0, 0, TEXT, &raw->block_limits[0],
      N_ ("Only blocks of at least this size, as 4kB"), N_ ("SIZE") },
    { "max-size", 0, 0, TEXT, &raw->block_limits[1], N_ ("Only blocks of at most this size"),
      N_ ("SIZE") },
    { "min-lifetime", 0, 0, TEXT, &raw->block_limits[2],
      N_ ("Only blocks that live at least this long: a time, or a number of heap events or "
          "instructions"),
      N_ ("TIME") },
    { "max-lifetime", 0, 0, TEXT, &raw->block_limits[3],
      N_ ("Only blocks that live at most this long"), N_ ("TIME") },
    { "hide-idle", 0, 0, FLAG, &query->hides_idle, N_ ("Leave out idle time, as the window does") },
    { "focus", 0, 0, TEXTS, &raw->filters[CG_FILTER_FOCUS],
      N_ ("Keep the stacks that hold a matching function"), N_ ("REGEX") },
    { "exclude", 0, 0, TEXTS, &raw->filters[CG_FILTER_EXCLUDE],
      N_ ("Drop the stacks that hold a matching function"), N_ ("REGEX") },
    { "hide", 0, 0, TEXTS, &raw->filters[CG_FILTER_HIDE],
      N_ ("Charge matching functions to their callers"), N_ ("REGEX") },
    { "hide-system", 0, 0, FLAG, &query->hides_system, N_ ("Charge system code to its callers") },
    { "merge-inlined", 0, 0, FLAG, &query->merges_inlined,
      N_ ("Charge inlined functions to those that hold them") },
    { "collapse-recursion", 0, 0, FLAG, &query->collapses_recursion,
      N_ ("Fold direct and indirect recursion") },
    { "thread", 0, 0, TEXTS, &raw->filters[CG_FILTER_THREAD],
      N_ ("Only this thread, by id or name; may be repeated"), N_ ("ID") },
    { "process", 0, 0, TEXTS, &raw->filters[CG_FILTER_PROCESS], N_ ("Only this process, likewise"),
      N_ ("ID") },
    { "heap", 0, 0, TEXTS, &raw->filters[CG_FILTER_HEAP], N_ ("Only this heap of a Perfetto trace"),
      N_ ("NAME") },
    { "part", 0, 0, TEXTS, &raw->filters[CG_FILTER_PART], N_ ("Only this Callgrind dump"), "N" },
    { "label", 0, 0, TEXTS, &raw->filters[CG_FILTER_LABEL],
      N_ ("Only the samples with this pprof label"), N_ ("KEY=VALUE") },
    { "suppressions", 0, 0, TEXTS, &cli->suppression_paths,
      N_ ("Leak suppressions, leak:PATTERN on each line"), N_ ("FILE") },
    { "no-builtin-suppressions", 0, 0, FLAG, &query->ignores_builtin_suppressions,
      N_ ("Count the known leaks of glibc and GLib") },
    { "no-embedded-suppressions", 0, 0, FLAG, &query->ignores_embedded_suppressions,
      N_ ("Ignore the suppressions in the recording") },
    { "max-increase", 0, 0, TEXTS, &cli->limits,
      N_ ("For check: a limit, as peak=5% or parse:duration=10ms"), N_ ("LIMIT") },
    { "allow-incomplete", 0, 0, FLAG, &cli->allows_incomplete,
      N_ ("For check: judge a recording that was cut off or lost data") },
    { "to", 0, 0, TEXT, &cli->export_kind,
      N_ ("For export: folded, pprof, callgrind, sqlite, svg, dot, html or callgrove"),
      N_ ("KIND") },
    { "no-source", 0, 0, FLAG, &cli->omits_source,
      N_ ("For export and record: leave source code out") },
    { "kind", 0, 0, TEXT, &cli->recording_kind, N_ ("For record: cpu, wait, heap or instructions"),
      N_ ("KIND") },
    { "count", 0, 0, G_OPTION_ARG_INT, &cli->n_runs, N_ ("For record: make N runs"), "N" },
    { "base-program", 0, 0, TEXT, &cli->base_program,
      N_ ("For record: record this program in turn, and compare with it"), N_ ("COMMAND") },
    { "pid", 0, 0, G_OPTION_ARG_INT, &cli->process,
      N_ ("For record: attach to this process until Ctrl+C"), N_ ("ID") },
    { "output", 'o', 0, TEXT, &cli->output_path, N_ ("For export and record: the file to write"),
      N_ ("FILE") },
    { "version", 0, 0, FLAG, &raw->shows_version, N_ ("Show the version") },
    { G_OPTION_REMAINING, 0, 0, TEXTS, &raw->words },
    { NULL },
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

static void
describe (GOptionContext *context, const CgCommand *commands)
{
  g_autoptr (GString) summary =
      g_string_new (_ ("Shows where a profile’s time or memory goes. Several FILEs are summed; - "
                       "is standard input.\n\nCommands:"));

  for (const CgCommand *command = commands; command->name != NULL; command++)
    {
      g_autofree char *usage =
          g_strconcat (command->name, command->takes_function ? " FUNCTION" : "", NULL);

      g_string_append_printf (summary, "\n  %-18s %s", usage, _ (command->summary));
    }
  g_option_context_set_summary (context, summary->str);
  g_option_context_set_description (
      context,
      _ ("FUNCTION is a whole name, or a part that only one name has.\n\n"
         "Examples:\n"
         "  callgrove-cli record --kind cpu --count 5 -o app.callgrove -- ./app input.txt\n"
         "  callgrove-cli functions --metric leaked heaptrack.app.zst\n"
         "  callgrove-cli callers parse_line callgrind.out.1234\n"
         "  callgrove-cli bottom-up --base before.zst after.zst\n"
         "  callgrove-cli check --base before.zst --max-increase peak=5% after.zst\n\n"
         "Exit status: 0 done, 1 a file could not be read, written or judged, 2 bad usage, 3 "
         "check found a regression, 4 check cannot tell an increase from noise.\n"));
}

static gboolean
read_words (CgCli *cli, const CgCommand *commands, GStrv words, GError **error)
{
  guint n_stdin = 0;

  if (words == NULL || words[0] == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Name a command, as in “callgrove-cli functions FILE”; --help lists them"));
  for (const CgCommand *command = commands; command->name != NULL; command++)
    if (g_str_equal (command->name, words[0]))
      cli->command = command;
  if (cli->command == NULL)
    return cg_fail (error, CG_ERROR_USAGE, _ ("There is no command “%s”; --help lists them"),
                    words[0]);
  if (cli->command->takes_program)
    {
      cli->program = words[1] != NULL ? g_strdupv (words + 1) : NULL;
      return TRUE;
    }
  if (g_strv_length (words) < 2U + cli->command->takes_function)
    return cg_fail (error, CG_ERROR_USAGE,
                    cli->command->takes_function ? _ ("“%s” needs a function and a file")
                                                 : _ ("“%s” needs a file"),
                    words[0]);

  cli->function_name = cli->command->takes_function ? g_strdup (words[1]) : NULL;
  cli->sources.paths[CG_AFTER] = g_strdupv (words + 1 + cli->command->takes_function);
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    for (guint i = 0; cli->sources.paths[side] != NULL && cli->sources.paths[side][i] != NULL; i++)
      n_stdin += g_str_equal (cli->sources.paths[side][i], "-");
  return n_stdin <= 1
         || cg_fail (error, CG_ERROR_USAGE, _ ("Standard input can be read only once"));
}

static gboolean
read_sort (CgCli *cli, const char *name, GError **error)
{
  static const char *const names[] = { [CG_MEASURE_SELF] = "self",
                                       [CG_MEASURE_INCLUSIVE] = "inclusive",
                                       [CG_MEASURE_BLOCK_SIZE] = "size",
                                       [CG_MEASURE_LIFETIME] = "lifetime" };

  for (cli->sort = 0; cli->sort < G_N_ELEMENTS (names); cli->sort++)
    if (g_strcmp0 (name, names[cli->sort]) == 0)
      return TRUE;
  return cg_fail (error, CG_ERROR_USAGE, _ ("--sort takes inclusive, self, size or lifetime"));
}

static gboolean
read_output_options (CgCli *cli, const RawOptions *raw, GError **error)
{
  static const char *const formats[] = { "text", "json", "csv", "markdown" };
  gboolean is_check = g_str_equal (cli->command->name, "check");
  gboolean is_export = g_str_equal (cli->command->name, "export");
  gint64 millionths = 0;

  while (raw->format != NULL && cli->format < G_N_ELEMENTS (formats)
         && !g_str_equal (raw->format, formats[cli->format]))
    cli->format++;
  if (cli->format > (is_check ? CG_REPORT_MARKDOWN : CG_REPORT_CSV))
    return cg_fail (error, CG_ERROR_USAGE,
                    is_check ? _ ("“%s” has no format “%s”; choose text, json, csv or markdown")
                             : _ ("“%s” has no format “%s”; choose text, json or csv"),
                    cli->command->name, raw->format);
  /* JSON and CSV must be the same for every user, so the warnings and names of groups in them
   * are not translated. */
  if (cli->format == CG_REPORT_JSON || cli->format == CG_REPORT_CSV)
    setlocale (LC_ALL, "C");

  if (!read_sort (cli, raw->sort ?: "inclusive", error))
    return FALSE;
  cli->syntax = g_strcmp0 (raw->syntax, "intel") == 0 ? CG_SYNTAX_INTEL : CG_SYNTAX_ATT;
  if (raw->syntax != NULL && cli->syntax != CG_SYNTAX_INTEL && !g_str_equal (raw->syntax, "att"))
    return cg_fail (error, CG_ERROR_USAGE, _ ("--syntax takes att or intel"));
  if ((cli->limit < 0 && cli->limit != G_MININT64) || cli->depth < 0)
    return cg_fail (error, CG_ERROR_USAGE, _ ("--limit and --depth cannot be negative"));
  if (raw->min_percent != NULL
      && (!cg_text_to_scaled (
              (CgText){ raw->min_percent,
                        strlen (raw->min_percent) - g_str_has_suffix (raw->min_percent, "%") },
              6, &millionths, NULL)
          || millionths < 0))
    return cg_fail (error, CG_ERROR_USAGE, _ ("--min-percent takes a number such as 0.5"));
  cli->min_percent = raw->min_percent != NULL ? millionths / 1e6 : -1;

  if (cli->limits != NULL && !is_check)
    return cg_fail (error, CG_ERROR_USAGE, _ ("--max-increase belongs to the command “check”"));
  if (cli->allows_incomplete && !is_check)
    return cg_fail (error, CG_ERROR_USAGE, _ ("--allow-incomplete belongs to the command “check”"));
  if (cli->export_kind != NULL && !is_export)
    return cg_fail (error, CG_ERROR_USAGE, _ ("--to belongs to the command “export”"));
  if ((cli->output_path != NULL || cli->omits_source) && !is_export && !cli->command->takes_program)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("--output and --no-source belong to the commands “export” and “record”"));
  if ((cli->recording_kind != NULL || cli->n_runs != 1 || cli->base_program != NULL
       || cli->process != 0)
      && !cli->command->takes_program)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("--kind, --count, --base-program and --pid belong to the command “record”"));
  return TRUE;
}

/* A mistyped folder would otherwise only show as names that are missing. */
static gboolean
check_folder (const char *path, GError **error)
{
  g_autofree char *name = path != NULL ? g_filename_display_name (path) : NULL;

  return path == NULL || g_file_test (path, G_FILE_TEST_IS_DIR)
         || cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a folder"), name);
}

static gboolean
check_folders (GStrv paths, GError **error)
{
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    if (!check_folder (paths[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
read_ranges (CgCli *cli, const RawOptions *raw, GError **error)
{
  gboolean has_base_range = raw->times[CG_BEFORE][0] != NULL || raw->times[CG_BEFORE][1] != NULL;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      char *const *times = raw->times[has_base_range ? side : CG_AFTER];

      if ((times[0] != NULL
           && !cg_units_parse_time (times[0], &cli->query->ranges[side].from, error))
          || (times[1] != NULL
              && !cg_units_parse_time (times[1], &cli->query->ranges[side].until, error)))
        return FALSE;
      if (raw->snapshots[side] < 0 && raw->snapshots[side] != NOT_GIVEN)
        return cg_fail (error, CG_ERROR_USAGE, _ ("The number of a snapshot cannot be negative"));
      cli->query->snapshots[side] =
          raw->snapshots[side] != NOT_GIVEN ? (guint32) raw->snapshots[side] : CG_NONE;
    }
  cli->sources.compares_with_itself = (has_base_range || raw->snapshots[CG_BEFORE] != NOT_GIVEN)
                                      && cli->sources.paths[CG_BEFORE] == NULL;
  return TRUE;
}

static gboolean
read_query (CgCli *cli, const RawOptions *raw, GError **error)
{
  if (!read_ranges (cli, raw, error) || !check_folders (cli->sources.binaries.folders, error)
      || !check_folders (cli->sources.source_folders, error)
      || !check_folder (cli->sources.binaries.sysroot, error))
    return FALSE;
  if (!cg_sources_choose_kind (&cli->sources, raw->are_parts, raw->are_runs, raw->are_series, error)
      || !cg_block_filter_parse (&cli->query->blocks, (const char *const *) raw->block_limits,
                                 error))
    return FALSE;
  if (cli->query->counts_held && cg_range_is_whole (cli->query->ranges[CG_AFTER])
      && cg_range_is_whole (cli->query->ranges[CG_BEFORE]))
    return cg_fail (error, CG_ERROR_USAGE, _ ("--still-held needs --from or --until"));

  for (CgFilterKind kind = 0; kind <= CG_FILTER_LABEL; kind++)
    for (guint i = 0; raw->filters[kind] != NULL && raw->filters[kind][i] != NULL; i++)
      {
        g_autofree char *text = g_utf8_make_valid (raw->filters[kind][i], -1);

        cg_query_add_filter (cli->query, kind, CG_MATCH_PATTERN, text);
      }
  for (guint i = 0; raw->formulas != NULL && raw->formulas[i] != NULL; i++)
    g_ptr_array_add (cli->query->formulas, g_utf8_make_valid (raw->formulas[i], -1));
  for (guint i = 0; cli->suppression_paths != NULL && cli->suppression_paths[i] != NULL; i++)
    if (!cg_suppressions_read (cli->suppression_paths[i], cli->query->suppressions, cli->warnings,
                               error))
      return FALSE;
  return TRUE;
}

gboolean
cg_cli_parse (CgCli *cli, const CgCommand *commands, GStrv *arguments, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("COMMAND FILE…"));
  g_auto (RawOptions) raw = { .snapshots = { NOT_GIVEN, NOT_GIVEN } };

  cli->query = cg_query_new ();
  cli->warnings = g_ptr_array_new_with_free_func (g_free);
  cli->limit = G_MININT64;
  cli->n_runs = 1;
  add_options (context, cli, &raw);
  describe (context, commands);
  if (!g_option_context_parse_strv (context, arguments, error))
    return FALSE;
  if (raw.shows_version)
    {
      g_string_append (cli->output.buffer, "callgrove-cli " CG_VERSION "\n");
      return TRUE;
    }
  return read_words (cli, commands, raw.words, error) && read_output_options (cli, &raw, error)
         && read_query (cli, &raw, error);
}
