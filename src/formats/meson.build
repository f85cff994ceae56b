# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-format-detection.c',
  'cg-format-table.c',
  'cg-load.c',
)

subdir('allocators')
subdir('callgrind')
subdir('callgrove')
subdir('common')
subdir('cpuprofile')
subdir('ctf')
subdir('dhat')
subdir('firefox')
subdir('folded')
subdir('heapprofile')
subdir('heaptrack')
subdir('jfr')
subdir('massif')
subdir('perf')
subdir('perf-data')
subdir('perfetto')
subdir('pprof')
subdir('pstats')
subdir('speedscope')
subdir('sysprof')
subdir('trace-event')
