# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-format-detection.c',
  'cg-format-table.c',
  'cg-load.c',
)

subdir('callgrind')
subdir('common')
subdir('cpuprofile')
subdir('ctf')
subdir('dhat')
subdir('firefox')
subdir('folded')
subdir('heaptrack')
subdir('massif')
subdir('perf')
subdir('perf-data')
subdir('perfetto')
subdir('pprof')
subdir('speedscope')
subdir('sysprof')
subdir('trace-event')
