# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-callers-callees.c',
  'cg-cycles.c',
  'cg-function-table.c',
  'cg-groups.c',
)
