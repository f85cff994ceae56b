# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-summary-cards.c',
  'cg-summary-findings.c',
  'cg-summary-notebook.c',
  'cg-summary-notes.c',
  'cg-summary-ranks.c',
  'cg-summary-view.c',
)
