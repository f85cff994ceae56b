# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-trace-arguments.c',
  'cg-trace-async.c',
  'cg-trace-chunks.c',
  'cg-trace-event.c',
  'cg-trace-samples.c',
  'cg-trace-sniff.c',
)
