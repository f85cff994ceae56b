# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-id-map.c',
  'cg-wire-stream.c',
  'cg-wire-writer.c',
  'cg-wire.c',
)
