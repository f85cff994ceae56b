# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-address-stacks.c',
  'cg-gperftools-cpu.c',
  'cg-gperftools-heap.c',
  'cg-heap-dump.c',
  'cg-jemalloc.c',
)
