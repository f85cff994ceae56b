# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-chips.c',
  'cg-compare-bar.c',
  'cg-filter-bar.c',
  'cg-notices.c',
  'cg-search-bar.c',
  'cg-snapshot-bar.c',
  'cg-track-menu.c',
)
