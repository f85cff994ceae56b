# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-bottom-up.c',
  'cg-deep-bottom-up.c',
  'cg-drift.c',
  'cg-estimate.c',
  'cg-paths.c',
  'cg-top-down.c',
)
