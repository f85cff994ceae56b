# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-cost-gutter.c',
  'cg-source-view.c',
)
