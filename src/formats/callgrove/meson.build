# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-callgrove.c',
)
