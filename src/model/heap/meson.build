# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-heap-batch.c',
  'cg-heap-lives.c',
  'cg-heap-recorder.c',
  'cg-heap.c',
)
