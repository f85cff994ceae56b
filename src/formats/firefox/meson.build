# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-firefox-file.c',
  'cg-firefox-symbols.c',
  'cg-firefox.c',
)
