# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-attribution.c',
  'cg-doubts.c',
  'cg-gate.c',
  'cg-hottest-code.c',
  'cg-ranking.c',
  'cg-regression-check.c',
  'cg-summary.c',
)
