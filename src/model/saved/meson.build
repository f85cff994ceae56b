# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-saved-check.c',
  'cg-saved-instructions.c',
  'cg-saved-pack.c',
  'cg-saved-read.c',
  'cg-saved-tables.c',
  'cg-saved-unpack.c',
  'cg-saved-write.c',
)
