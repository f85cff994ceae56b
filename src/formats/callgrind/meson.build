# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-callgrind-costs.c',
  'cg-callgrind-events.c',
  'cg-callgrind-index.c',
  'cg-callgrind-instructions.c',
  'cg-callgrind-namesakes.c',
  'cg-callgrind-prefetch.c',
  'cg-callgrind-producers.c',
  'cg-callgrind-siblings.c',
  'cg-callgrind.c',
)
