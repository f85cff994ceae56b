# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-graph-layout.c',
  'cg-recipes.c',
  'cg-recorder.c',
)
