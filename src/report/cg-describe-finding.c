/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-describe-finding.h"

#include "analysis/profile-set/cg-names.h"
#include "base/cg-text.h"

#include <math.h>

/* The parts that the sentences are made of. */
typedef struct
{
  const CgAggregate *aggregate;
  const CgFinding *finding;
  const CgProfile *profile;
  CgStyle style;
  const char *name;
  const char *amount;
  const char *share;
} Parts;

const char *
cg_describe_finding_kind (CgFindingKind kind)
{
  static const char *const words[CG_N_FINDING_KINDS] = {
    NC_ ("finding", "Leak"),  NC_ ("finding", "Growth"),   NC_ ("finding", "Peak"),
    NC_ ("finding", "Churn"), NC_ ("finding", "Regrowth"), NC_ ("finding", "Unused"),
    NC_ ("finding", "Hot"),   NC_ ("finding", "Wait"),
  };

  return g_dpgettext2 (GETTEXT_PACKAGE, "finding", words[kind]);
}

const char *
cg_describe_finding_status (CgFindingStatus status)
{
  return status == CG_FINDING_NEW ? _ ("New") : status == CG_FINDING_GONE ? _ ("Gone") : NULL;
}

char *
cg_describe_growth_rate (const CgAggregate *aggregate, const CgFinding *finding, CgStyle style)
{
  g_autofree char *rate = NULL;

  if (isnan (finding->figure))
    return NULL;
  rate = cg_units_format_real (cg_aggregate_get_metric (aggregate, finding->metric),
                               finding->figure, style);
  return g_strdup_printf (_ ("%s per second"), rate);
}

static char *
describe_growth (const Parts *parts)
{
  g_autofree char *rate = cg_describe_growth_rate (parts->aggregate, parts->finding, parts->style);

  if (rate == NULL)
    return g_strdup_printf (_ ("%s keeps growing, to %s."), parts->name, parts->amount);
  /* Translators: a function, an amount, and a rate such as "1.2 MB per second". */
  return g_strdup_printf (_ ("%s keeps growing, to %s, at %s."), parts->name, parts->amount, rate);
}

static char *
describe_peak (const Parts *parts)
{
  const CgAggregate *aggregate = parts->aggregate;

  if (parts->profile->ending == CG_ENDING_NONE
      || aggregate->sides[cg_finding_get_side (parts->finding)].snapshot != CG_NONE)
    return g_strdup_printf (_ ("%s holds %s, which is %s of the memory in use."), parts->name,
                            parts->amount, parts->share);
  return g_strdup_printf (_ ("%s holds %s, which is %s of the peak."), parts->name, parts->amount,
                          parts->share);
}

static char *
describe_churn (const Parts *parts)
{
  gboolean is_time =
      parts->profile->heaps->len == 0 && parts->profile->lifetime_clock == CG_UNIT_NANOSECONDS;
  g_autofree char *life = NULL;

  if (isnan (parts->finding->figure))
    return g_strdup_printf (_ ("%s allocates %s blocks, and keeps hardly any of them."),
                            parts->name, parts->amount);
  life = cg_units_format_real (is_time ? &cg_time_metric : &cg_count_metric, parts->finding->figure,
                               parts->style);
  if (is_time)
    return g_strdup_printf (_ ("%s allocates %s blocks that live for %s on average."), parts->name,
                            parts->amount, life);
  if (parts->profile->heaps->len > 0)
    return g_strdup_printf (_ ("%s allocates %s blocks that live for %s heap events on average."),
                            parts->name, parts->amount, life);
  return g_strdup_printf (_ ("%s allocates %s blocks that live for %s instructions on average."),
                          parts->name, parts->amount, life);
}

static char *
describe_waste (const Parts *parts)
{
  gboolean is_regrowth = parts->finding->kind == CG_FINDING_REGROWTH;
  g_autofree char *figure =
      cg_units_format (is_regrowth ? &cg_count_metric : &cg_bytes_metric,
                       llround (MIN (parts->finding->figure, 9e18)), parts->style);

  if (is_regrowth)
    return g_strdup_printf (_ ("%s allocates %s in %s blocks that it outgrows and replaces."),
                            parts->name, parts->amount, figure);
  return g_strdup_printf (_ ("%s allocates %s, but only %s is read or written."), parts->name,
                          parts->amount, figure);
}

static char *
describe_hot (const Parts *parts)
{
  const CgMetric *metric = cg_aggregate_get_metric (parts->aggregate, parts->finding->metric);

  if (metric->unit == CG_UNIT_NANOSECONDS)
    return g_strdup_printf (_ ("%s takes %s, which is %s of the time."), parts->name, parts->amount,
                            parts->share);
  /* Translators: a function, a percentage, the title of a metric such as "Samples", and an amount.
   */
  return g_strdup_printf (_ ("%s takes %s of the total (%s: %s)."), parts->name, parts->share,
                          cg_metric_get_title (metric), parts->amount);
}

char *
cg_describe_finding (const CgAggregate *aggregate, const CgFinding *finding, const char *name,
                     CgStyle style)
{
  CgSide side = cg_finding_get_side (finding);
  g_autofree char *amount = cg_units_format (cg_aggregate_get_metric (aggregate, finding->metric),
                                             finding->amounts[side], style);
  g_autofree char *share =
      cg_units_format_percent (finding->amounts[side], finding->whole, CG_STYLE_PLAIN);
  Parts parts = { aggregate, finding, aggregate->sides[side].profile, style, name, amount, share };

  switch (finding->kind)
    {
    case CG_FINDING_LEAK:
      if (parts.profile->ending == CG_ENDING_ABNORMAL)
        return g_strdup_printf (_ ("%s still held %s when the program ended abnormally."), name,
                                amount);
      return g_strdup_printf (_ ("%s allocates %s that is never freed."), name, amount);
    case CG_FINDING_GROWTH:
      return describe_growth (&parts);
    case CG_FINDING_PEAK:
      return describe_peak (&parts);
    case CG_FINDING_CHURN:
      return describe_churn (&parts);
    case CG_FINDING_HOT:
      return describe_hot (&parts);
    case CG_FINDING_WAIT:
      return g_strdup_printf (_ ("Threads block in %s for %s, which is %s of the total."), name,
                              amount, share);
    default:
      return describe_waste (&parts);
    }
}

static GString *
begin_part (GString *text)
{
  return g_string_append (text, text->len > 0 ? " · " : "");
}

char *
cg_describe_finding_place (const CgAggregate *aggregate, const CgFinding *finding, CgStyle style)
{
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, finding->metric);
  GString *text = g_string_new (cg_path_get_base (
      finding->line.file ?: cg_aggregate_get_function (aggregate, finding->function)->module));
  gboolean is_gone = finding->status == CG_FINDING_GONE;
  g_autofree char *other =
      cg_units_format (metric, finding->amounts[is_gone ? CG_AFTER : CG_BEFORE], style);

  if (finding->line.line > 0)
    g_string_append_printf (text, ":%u", finding->line.line);
  if (cg_aggregate_is_comparison (aggregate))
    g_string_append_printf (begin_part (text), is_gone ? _ ("now %s") : _ ("before %s"), other);
  if (finding->via != CG_NONE
      && !(cg_aggregate_get_function (aggregate, finding->via)->flags & CG_FUNCTION_NO_SYMBOL))
    {
      g_autofree char *via = cg_names_dup (NULL, aggregate->profile_set, finding->via);

      g_string_append_printf (begin_part (text), _ ("via %s"), via);
    }
  return g_string_free (text, FALSE);
}
