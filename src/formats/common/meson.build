# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-frame-naming.c',
  'cg-pause.c',
  'cg-reader-names.c',
  'cg-reader.c',
  'cg-timed-calls.c',
  'cg-timed-nesting.c',
  'cg-valgrind-frame.c',
)
