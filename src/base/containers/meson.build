# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-buckets.c',
  'cg-index.c',
  'cg-map.c',
  'cg-strings.c',
  'cg-vec.c',
)
