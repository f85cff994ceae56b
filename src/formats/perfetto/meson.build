# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-perfetto-clear-names.c',
  'cg-perfetto-clocks.c',
  'cg-perfetto-heaps.c',
  'cg-perfetto-interned.c',
  'cg-perfetto-packets.c',
  'cg-perfetto-samples.c',
  'cg-perfetto-scout.c',
  'cg-perfetto-slices.c',
  'cg-perfetto-symbols.c',
  'cg-perfetto-tar.c',
  'cg-perfetto-tracks.c',
  'cg-perfetto-unpacker.c',
  'cg-perfetto.c',
)
