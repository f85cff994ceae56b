# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-pprof-labels.c',
  'cg-pprof-metrics.c',
  'cg-pprof-records.c',
  'cg-pprof-stacks.c',
  'cg-pprof.c',
)
