# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-perf-events.c',
  'cg-perf-lines.c',
  'cg-perf-losses.c',
  'cg-perf-modules.c',
  'cg-perf-script.c',
  'cg-perf-sniff.c',
  'cg-perf-stack.c',
)
