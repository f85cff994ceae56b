# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-code-listing.c',
  'cg-code-unit.c',
  'cg-details.c',
  'cg-durations.c',
  'cg-instructions.c',
  'cg-line-pairing.c',
  'cg-line-table.c',
  'cg-line-tree-estimate.c',
  'cg-line-tree.c',
  'cg-lines.c',
  'cg-place-costs.c',
  'cg-stack-lines.c',
)
