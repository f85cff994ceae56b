# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-sidebar-plots.c',
  'cg-sidebar-sum.c',
  'cg-sidebar.c',
)
