# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-document.c',
  'cg-excerpt.c',
  'cg-follower.c',
  'cg-installation.c',
  'cg-models.c',
  'cg-navigation.c',
  'cg-notebook.c',
  'cg-places.c',
  'cg-recent.c',
  'cg-recordings.c',
  'cg-request.c',
  'cg-search-model.c',
  'cg-settings.c',
  'cg-view-state-variant.c',
  'cg-view-state.c',
  'cg-whole-totals.c',
)
