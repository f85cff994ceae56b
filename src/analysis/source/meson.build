# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-built-lines.c',
  'cg-kept-source.c',
  'cg-module-binary.c',
  'cg-source-check.c',
  'cg-source-file.c',
  'cg-source-text.c',
  'cg-text-diff.c',
)
