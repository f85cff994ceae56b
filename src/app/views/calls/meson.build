# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-callers-callees-view.c',
  'cg-calls-page.c',
)
