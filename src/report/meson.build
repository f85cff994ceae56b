# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-describe-finding.c',
  'cg-describe-program.c',
  'cg-describe-runs.c',
  'cg-describe-warnings.c',
  'cg-describe.c',
  'cg-findings-report.c',
  'cg-gate-report.c',
  'cg-grid.c',
  'cg-info-report.c',
  'cg-listing-csv.c',
  'cg-listing-json.c',
  'cg-listing-text.c',
  'cg-listing.c',
  'cg-palette.c',
  'cg-runs-report.c',
)
