#include "analysis/cg-choices.h"
#include "analysis/cg-suppressions.h"
#include "base/cg-escape.h"
#include "cli/cg-cli.h"
#include "cli/cg-grid.h"

static const struct
{
  const char *key;
  const char *title;
} choice_lists[] = {
  [CG_FILTER_THREAD] = { "threads", N_ ("Threads") },
  [CG_FILTER_PROCESS] = { "processes", N_ ("Processes") },
  [CG_FILTER_HEAP] = { "heaps", N_ ("Heaps") },
  [CG_FILTER_PART] = { "parts", N_ ("Parts") },
  [CG_FILTER_LABEL] = { "labels", N_ ("Labels") },
};

static guint
count_suppressions (const CgPart *part)
{
  return part->suppressions != NULL ? part->suppressions->len : 0;
}

/* JSON */

static GString *
begin_item (GString *out, guint index)
{
  return g_string_append (out, index > 0 ? ",\n  " : "\n  ");
}

static void
append_pair (GString *out, const char *before, const char *text)
{
  cg_escape_json (g_string_append (out, before), text);
}

static void
append_json_metrics (GString *out, const CgMerged *merged)
{
  g_string_append (out, ",\n \"metrics\": [");
  for (guint i = 0; i < merged->metrics.list.len; i++)
    {
      const CgMetric *metric = cg_merged_get_metric (merged, i);

      append_pair (begin_item (out, i), "{\"name\": ", metric->name);
      append_pair (out, ", \"unit\": ", cg_metric_get_unit_name (metric));
      cg_append_number (g_string_append (out, ", \"total\": "),
                        cg_merged_get_total (merged, CG_NET, i));
      if (cg_merged_is_comparison (merged))
        {
          cg_append_number (g_string_append (out, ", \"before\": "),
                            cg_merged_get_total (merged, CG_BEFORE, i));
          cg_append_number (g_string_append (out, ", \"after\": "),
                            cg_merged_get_total (merged, CG_AFTER, i));
        }
      if (metric->formula != NULL)
        append_pair (out, ", \"formula\": ", metric->formula);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
append_json_choices (GString *out, const CgMerged *merged, CgFilterKind kind, const GArray *list)
{
  const CgProfile *profile = merged->sides[0].profile;

  g_string_append_printf (out, ",\n \"%s\": [", choice_lists[kind].key);
  for (guint i = 0; i < list->len; i++)
    {
      const CgChoice *choice = &g_array_index (list, CgChoice, i);
      const CgTrack *track = &profile->tracks.data[choice->track];
      gboolean is_named = kind == CG_FILTER_PART || (kind == CG_FILTER_THREAD && track->part == 0);

      append_pair (begin_item (out, i), "{\"id\": ", choice->key);
      append_pair (out, ", \"name\": ",
                   cg_profile_string (profile, is_named                    ? track->name
                                               : kind == CG_FILTER_PROCESS ? track->process_name
                                                                           : CG_NO_STRING));
      for (guint metric = 0; metric < merged->metrics.list.len; metric++)
        {
          append_pair (out, metric > 0 ? ", " : ", \"total\": {",
                       cg_merged_get_metric (merged, metric)->name);
          cg_append_number (g_string_append (out, ": "),
                            cg_choice_get_total (choice, &merged->metrics, metric));
        }
      g_string_append (out, "}}");
    }
  g_string_append_c (out, ']');
}

static void
append_json_pairings (GString *out, const char *key, const CgPairing *pairings, gsize n_pairings)
{
  g_string_append_printf (out, ",\n \"%s\": [", key);
  for (gsize i = 0; i < n_pairings; i++)
    {
      append_pair (begin_item (out, i), "{\"before\": ", pairings[i].before);
      append_pair (out, ", \"after\": ", pairings[i].after);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
write_json (const CgCli *cli, const CgChoices *choices)
{
  static const char *const origins[] = { "user", "embedded", "builtin" };
  const CgSubject *subject = cli->merged->subject;
  const CgPart *part = &cli->merged->sides[0];
  GString *out = cli->output.buffer;

  append_pair (out, "{\"format\": ", part->profile->format);
  append_pair (out, ",\n \"command\": ", cg_profile_string (part->profile, part->profile->command));
  if (cg_profile_has_times (part->profile))
    cg_append_number (g_string_append (out, ",\n \"duration\": "), part->profile->duration);
  if (part->peak_time >= 0)
    cg_append_number (g_string_append (out, ",\n \"peak_time\": "), part->peak_time);
  append_json_metrics (out, cli->merged);
  append_pair (out, ",\n \"default_metric\": ",
               cg_merged_get_metric (cli->merged, cli->merged->metrics.preferred)->name);
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    append_json_choices (out, cli->merged, kind, choices->lists[kind]);

  g_string_append (out, ",\n \"suppressions\": [");
  for (guint i = 0; i < count_suppressions (part); i++)
    {
      const CgSuppression *rule = &g_array_index (part->suppressions, CgSuppression, i);

      append_pair (begin_item (out, i), "{\"pattern\": ", rule->pattern);
      g_string_append_printf (out, ", \"origin\": \"%s\", \"leaked\": %" G_GINT64_FORMAT "}",
                              origins[rule->origin], rule->bytes);
    }
  g_string_append_c (out, ']');
  if (cg_merged_is_comparison (cli->merged))
    {
      append_json_pairings (out, "paired_modules", subject->paired_modules.data,
                            subject->paired_modules.len);
      append_json_pairings (out, "paired_functions", subject->paired_functions.data,
                            subject->paired_functions.len);
    }

  g_string_append (out, ",\n \"warnings\": [");
  for (guint i = 0; i < cli->warnings->len; i++)
    cg_escape_json (begin_item (out, i), cli->warnings->pdata[i]);
  g_string_append (out, "]}\n");
}

/* CSV */

static void
write_csv (const CgCli *cli)
{
  const CgMerged *merged = cli->merged;
  GString *out = cli->output.buffer;

  g_string_append (out, cg_merged_is_comparison (merged) ? "metric,unit,total,before,after\n"
                                                         : "metric,unit,total\n");
  for (guint i = 0; i < merged->metrics.list.len; i++)
    {
      cg_escape_csv (out, cg_merged_get_metric (merged, i)->name);
      g_string_append_printf (out, ",%s",
                              cg_metric_get_unit_name (cg_merged_get_metric (merged, i)));
      for (int side = CG_NET; side >= (cg_merged_is_comparison (merged) ? CG_AFTER : CG_NET);
           side--)
        cg_append_number (g_string_append_c (out, ','), cg_merged_get_total (merged, side, i));
      g_string_append_c (out, '\n');
    }
}

/* Text */

static void
add_fact (CgGrid *grid, const char *label, char *value)
{
  if (value == NULL)
    return;
  cg_grid_add (grid, label);
  cg_grid_take (grid, value);
}

static void
write_facts (CgCli *cli)
{
  const CgPart *part = &cli->merged->sides[0];
  const CgProfile *profile = part->profile;
  g_autoptr (CgGrid) grid = cg_grid_new ("ll");

  add_fact (grid, _ ("Format"), g_strdup (profile->format_title));
  add_fact (grid, _ ("Command"), g_strdup (cg_profile_string (profile, profile->command)));
  add_fact (grid, _ ("Duration"),
            cg_profile_has_times (profile)
                ? cg_units_format (&cg_time_metric, profile->duration, CG_STYLE_PLAIN)
                : NULL);
  add_fact (grid, _ ("Time of the peak"),
            part->peak_time >= 0
                ? cg_units_format (&cg_time_metric, part->peak_time, CG_STYLE_PLAIN)
                : NULL);
  for (gsize i = 0; i < profile->facts.len; i++)
    add_fact (grid, cg_profile_string (profile, profile->facts.data[i].label),
              g_strdup (cg_profile_string (profile, profile->facts.data[i].value)));
  cg_grid_write (grid, &cli->output);
}

static void
write_totals (CgCli *cli)
{
  const CgMerged *merged = cli->merged;
  gboolean compares = cg_merged_is_comparison (merged);
  g_autoptr (CgGrid) grid = cg_grid_new (compares ? "lrlrrrl" : "lrl");

  for (guint i = 0; i < merged->metrics.list.len; i++)
    {
      const CgMetric *metric = cg_merged_get_metric (merged, i);

      cg_grid_add (grid, metric->name);
      if (compares)
        {
          cg_grid_take (grid, cg_units_format (metric, cg_merged_get_total (merged, CG_BEFORE, i),
                                               CG_STYLE_PLAIN));
          cg_grid_add (grid, "→");
        }
      cg_grid_take (grid, cg_units_format (metric, cg_merged_get_total (merged, CG_AFTER, i),
                                           CG_STYLE_PLAIN));
      if (compares)
        {
          cg_grid_take (grid, cg_units_format (metric, cg_merged_get_total (merged, CG_NET, i),
                                               CG_STYLE_SIGNED));
          cg_grid_take (grid, cg_units_format_percent (cg_merged_get_total (merged, CG_NET, i),
                                                       cg_merged_get_total (merged, CG_BEFORE, i),
                                                       CG_STYLE_SIGNED));
        }
      cg_grid_add (grid, metric->description ?: metric->formula ?: metric->title);
    }
  g_string_append_c (cli->output.buffer, '\n');
  cg_grid_write (grid, &cli->output);
  if (cg_merged_is_empty (merged))
    g_string_append_printf (cli->output.buffer, "\n%s\n",
                            cg_query_is_partial (merged->query) ? _ ("The filters leave nothing.")
                                                                : _ ("The profile is empty."));
}

static void
write_section (CgCli *cli, const char *title, CgGrid *grid, gboolean has_rows)
{
  if (has_rows)
    {
      g_string_append_printf (cli->output.buffer, "\n%s\n", title);
      cg_grid_write (grid, &cli->output);
    }
  cg_grid_free (grid);
}

static void
write_choices (CgCli *cli, CgFilterKind kind, const GArray *list)
{
  CgGrid *grid = cg_grid_new ("lrl");

  for (guint i = 0; i < list->len; i++)
    {
      const CgChoice *choice = &g_array_index (list, CgChoice, i);

      cg_grid_take (grid, g_strconcat ("  ", choice->key, NULL));
      cg_grid_take (
          grid, cg_units_format (cg_merged_get_metric (cli->merged, cli->metric),
                                 cg_choice_get_total (choice, &cli->merged->metrics, cli->metric),
                                 CG_STYLE_PLAIN));
      cg_grid_add (grid, g_str_equal (choice->title, choice->key) ? NULL : choice->title);
    }
  write_section (cli, _ (choice_lists[kind].title), grid, list->len > 1);
}

static void
write_suppressions (CgCli *cli)
{
  const CgPart *part = &cli->merged->sides[0];
  CgGrid *grid = cg_grid_new ("lr");
  gboolean has_rows = FALSE;

  for (guint i = 0; i < count_suppressions (part); i++)
    {
      const CgSuppression *rule = &g_array_index (part->suppressions, CgSuppression, i);

      if (rule->bytes == 0 && rule->origin != CG_SUPPRESSION_USER)
        continue;
      cg_grid_take (grid, g_strconcat ("  leak:", rule->pattern, NULL));
      cg_grid_take (grid, cg_units_format (&cg_bytes_metric, rule->bytes, CG_STYLE_PLAIN));
      has_rows = TRUE;
    }
  write_section (cli, _ ("Suppressed leaks"), grid, has_rows);
}

static void
write_pairings (CgCli *cli, const char *title, const CgPairing *pairings, gsize n_pairings)
{
  CgGrid *grid = cg_grid_new ("ll");

  for (gsize i = 0; i < n_pairings; i++)
    {
      cg_grid_take (grid, g_strconcat ("  ", pairings[i].before, NULL));
      cg_grid_take (grid, g_strconcat ("→ ", pairings[i].after, NULL));
    }
  write_section (cli, title, grid, n_pairings > 0);
}

gboolean
cg_cli_run_info (CgCli *cli, GError **error)
{
  const CgSubject *subject = cli->merged->subject;
  g_autoptr (CgChoices) choices = cg_choices_new (cli->merged);

  if (cli->format == CG_CLI_JSON)
    write_json (cli, choices);
  else if (cli->format == CG_CLI_CSV)
    write_csv (cli);
  else
    {
      write_facts (cli);
      write_totals (cli);
      for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
        write_choices (cli, kind, choices->lists[kind]);
      write_suppressions (cli);
      write_pairings (cli, _ ("Modules taken as the same"), subject->paired_modules.data,
                      subject->paired_modules.len);
      write_pairings (cli, _ ("Functions taken as the same"), subject->paired_functions.data,
                      subject->paired_functions.len);
    }
  return TRUE;
}
