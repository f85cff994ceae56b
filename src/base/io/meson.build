# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-file-stamp.c',
  'cg-input.c',
  'cg-leftovers.c',
  'cg-output.c',
  'cg-read-ahead.c',
  'cg-subprocess.c',
  'cg-unwrap.c',
)
