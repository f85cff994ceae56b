# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-annotation.c',
  'cg-assembly-annotation.c',
  'cg-costly-code.c',
  'cg-source-annotation.c',
)
