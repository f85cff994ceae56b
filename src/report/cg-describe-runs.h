/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs and verdicts in words and in JSON. Any thread may call these. The caller frees each text,
 * and must escape it. */
#pragma once

#include "analysis/findings/cg-ranking.h"
#include "analysis/rows/cg-row-verdict.h"
#include "base/json/cg-json-writer.h"
#include "model/cg-units.h"

/* "changed", "unchanged" or "unclear", translated. NULL for CG_VERDICT_NONE. */
const char *cg_describe_verdict (CgVerdict verdict);

/* "+8.1% to +12.0%", or in the metric's unit for a cost that the base lacks. NULL without an
 * interval. */
char *cg_describe_interval (const CgMetric *metric, const CgJudgement *judgement);

/* "1.20 s to 1.31 s": the least and the greatest of a side's runs. */
char *cg_describe_spread (const CgMetric *metric, const CgRunCosts *runs, CgSide side,
                          CgStyle style);

/* One sentence on all metrics of a comparison, which starts with @metric: "Faster by 54% (51 to
 * 57%), 5 runs against 5". Without runs it says what one run cannot show, or is NULL if nothing is
 * sampled. */
char *cg_describe_outcome (const CgAggregate *aggregate, guint metric);

/* Says which run of a side is far from its fellows. NULL if none is. */
char *cg_describe_outlier (const CgAggregate *aggregate, CgSide side, guint metric);

/* "more calls", "costlier calls" and the like, or NULL if the cause is unknown. */
const char *cg_describe_cause (const CgRank *rank);

void cg_json_write_verdict (CgJsonWriter *json, const char *key, const CgJudgement *judgement);
void cg_json_write_interval (CgJsonWriter *json, const char *key, const CgJudgement *judgement);
void cg_json_write_spread (CgJsonWriter *json, const char *key, const CgRunCosts *runs);

/* Writes "files", unless each side is one file and no run. */
void cg_json_write_files (CgJsonWriter *json, const CgAggregate *aggregate);

/* The same for people: a line for each side, such as "After (runs): a.data, b.data". It may be
 * empty. */
GStrv cg_describe_sides (const CgAggregate *aggregate);
