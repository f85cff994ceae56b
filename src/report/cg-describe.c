/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-describe.h"

#include "analysis/aggregate/cg-share.h"
#include "report/cg-describe-runs.h"
#include "symbols/names/cg-short-name.h"

char *
cg_describe_change (const CgMetric *metric, gint64 before, gint64 after, CgStyle style)
{
  g_autofree char *old = cg_units_format (metric, before, style);
  g_autofree char *new = cg_units_format (metric, after, style);
  g_autofree char *change = cg_units_format (metric, after - before, style | CG_STYLE_SIGNED);
  g_autofree char *percent = cg_units_format_percent (after - before, before, CG_STYLE_SIGNED);

  if (before == after)
    return g_strdup_printf (_ ("%s, unchanged"), new);
  if (before == 0)
    return g_strdup_printf (_ ("%s → %s, new"), old, new);
  return g_strdup_printf (_ ("%s → %s, %s (%s)"), old, new, change, percent);
}

/* A change that may be noise gets no percentage. */
static char *
describe_row_change (CgRowSet *rows, guint32 row, guint metric, CgStyle style)
{
  const CgMetric *shown = cg_aggregate_get_metric (rows->aggregate, metric);
  CgVerdict verdict = cg_row_judge (rows, row, CG_INCLUSIVE, metric).verdict;
  gint64 before = cg_row_set_get (rows, row, CG_INCLUSIVE, CG_BEFORE, metric);
  gint64 after = cg_row_set_get (rows, row, CG_INCLUSIVE, CG_AFTER, metric);
  g_autofree char *old = NULL;
  g_autofree char *new = NULL;

  if (verdict != CG_VERDICT_UNCLEAR || before == after)
    return cg_describe_change (shown, before, after, style);
  old = cg_units_format (shown, before, style);
  new = cg_units_format (shown, after, style);
  return g_strdup_printf ("%s → %s, %s", old, new, cg_describe_verdict (verdict));
}

char *
cg_describe_row (CgRowSet *rows, guint32 row, guint metric, CgStyle style)
{
  gint64 cost = cg_row_set_get (rows, row, CG_INCLUSIVE, CG_AFTER, metric);
  g_autofree char *amount = NULL;
  g_autofree char *percent = NULL;

  if (cg_aggregate_is_comparison (rows->aggregate))
    return describe_row_change (rows, row, metric, style);
  amount = cg_units_format (cg_aggregate_get_metric (rows->aggregate, metric), cost, style);
  percent = cg_share_format (rows->aggregate, metric, cost, CG_STYLE_PLAIN);
  return cost != 0 && *percent != '\0' ? g_strdup_printf ("%s (%s)", amount, percent)
                                       : g_steal_pointer (&amount);
}

char *
cg_describe_files (const CgProfile *profile)
{
  const char *path = profile->paths->pdata[0];
  g_autofree char *name = g_str_equal (path, "-") ? g_strdup (_ ("Standard Input"))
                                                  : g_filename_display_basename (path);
  guint n_more = cg_profile_count_files (profile) - 1;

  if (n_more == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s and %u more file", "%s and %u more files", n_more), name,
      n_more);
}

char *
cg_describe_files_beside (const CgProfile *profile, const CgProfile *other)
{
  g_autofree char *files = cg_describe_files (profile);
  g_autofree char *other_files = cg_describe_files (other);
  g_autofree char *folder = g_path_get_dirname (profile->paths->pdata[0]);
  g_autofree char *folder_name = g_filename_display_basename (folder);

  if (!g_str_equal (files, other_files)
      || g_str_equal (profile->paths->pdata[0], other->paths->pdata[0]))
    return g_steal_pointer (&files);
  return g_build_filename (folder_name, files, NULL);
}

char *
cg_describe_drawing (CgAggregate *aggregate, guint metric, gboolean is_estimated)
{
  const CgMetric *shown = cg_aggregate_get_metric (aggregate, metric);
  gint64 total = cg_aggregate_get_total (aggregate, CG_AFTER, metric);
  g_autofree char *files = cg_describe_files (aggregate->sides[0].profile);
  g_autofree char *amount =
      cg_aggregate_is_comparison (aggregate) ? cg_describe_change (
          shown, cg_aggregate_get_total (aggregate, CG_BEFORE, metric), total, CG_STYLE_PLAIN)
                                             : cg_units_format (shown, total, CG_STYLE_PLAIN);

  return g_strdup_printf (is_estimated ? _ ("%s: %s %s (estimated from callers and callees)")
                                       : _ ("%s: %s %s"),
                          files, cg_metric_get_title (shown), amount);
}

char *
cg_describe_range (CgRange range, const CgProfile *profile)
{
  g_autofree char *from = cg_units_format (&cg_time_metric, range.from, CG_STYLE_PLAIN);
  g_autofree char *until = cg_units_format (
      &cg_time_metric, range.until < G_MAXINT64 ? range.until : profile->duration, CG_STYLE_PLAIN);

  return g_strdup_printf ("%s – %s", range.from > 0 ? from : "0", until);
}

char *
cg_describe_snapshot (const CgProfile *profile, guint32 number)
{
  if (profile->dumps.len > 0)
    return g_strdup_printf (_ ("Dump %u"), MIN (number, (guint) profile->dumps.len));
  return number != CG_NONE ? g_strdup_printf (_ ("Snapshot %u"), number)
                           : g_strdup (_ ("The Peak"));
}

const char *
cg_describe_missing_binary (const CgMissingBinary *missing)
{
  return missing->is_other_build ? _ ("another build") : _ ("not found");
}

char *
cg_describe_list (const CgAggregate *aggregate, const CgSummaryList *list)
{
  return g_strdup_printf (list->kind == CG_RANK_LARGEST     ? _ ("%s: Top Functions")
                          : list->kind == CG_RANK_INCREASES ? _ ("%s: Largest Increases")
                                                            : _ ("%s: Largest Decreases"),
                          cg_metric_get_title (cg_aggregate_get_metric (aggregate, list->metric)));
}

char *
cg_describe_note_subject (const CgNote *note, const CgProfile *profile)
{
  g_autofree char *name =
      note->function != NULL ? g_utf8_make_valid (note->function->name, -1) : NULL;

  return name != NULL ? cg_short_name (name, CG_NAME_SHORTEST)
                      : cg_describe_range ((CgRange){ note->from, note->until }, profile);
}
