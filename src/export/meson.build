# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-export-callgrind.c',
  'cg-export-callgrove.c',
  'cg-export-dot.c',
  'cg-export-folded.c',
  'cg-export-pprof.c',
  'cg-export-save.c',
  'cg-export-sqlite.c',
  'cg-export-svg.c',
  'cg-export.c',
  'cg-temporary-file.c',
)

subdir('html')
