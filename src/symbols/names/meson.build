# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-demangle.c',
  'cg-distinct-name.c',
  'cg-fit-name.c',
  'cg-name-fold.c',
  'cg-name-roles.c',
  'cg-name-scopes.c',
  'cg-short-name.c',
  'cg-stable-name.c',
)
