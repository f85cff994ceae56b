# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-cell.c',
  'cg-row-item.c',
  'cg-row-marks.c',
  'cg-row-model.c',
  'cg-table-columns.c',
  'cg-table-current.c',
  'cg-table-cursor.c',
  'cg-table-header.c',
  'cg-table-input.c',
  'cg-table-menu.c',
  'cg-table-opening.c',
  'cg-table-outline.c',
  'cg-table-sum.c',
  'cg-table.c',
)
