# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-heaptrack-definitions.c',
  'cg-heaptrack-events.c',
  'cg-heaptrack-flaws.c',
  'cg-heaptrack-modules.c',
  'cg-heaptrack-pointers.c',
  'cg-heaptrack-wide-scan.c',
  'cg-heaptrack.c',
)
