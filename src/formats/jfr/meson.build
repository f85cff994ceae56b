# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-jfr-chunk.c',
  'cg-jfr-metadata.c',
  'cg-jfr-stacks.c',
  'cg-jfr.c',
)
