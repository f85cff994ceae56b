# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-unwind-expression.c',
  'cg-unwind-table.c',
  'cg-unwinder.c',
)
