# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-attribution.c',
  'cg-doubts.c',
  'cg-findings.c',
  'cg-footnotes.c',
  'cg-gate.c',
  'cg-growth-rule.c',
  'cg-hottest-code.c',
  'cg-memory-rules.c',
  'cg-ranking.c',
  'cg-regression-check.c',
  'cg-rules.c',
  'cg-summary.c',
  'cg-time-rules.c',
)
