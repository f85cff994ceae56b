# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-perf-attributes.c',
  'cg-perf-binaries.c',
  'cg-perf-chain.c',
  'cg-perf-code.c',
  'cg-perf-costs.c',
  'cg-perf-data.c',
  'cg-perf-header.c',
  'cg-perf-jit.c',
  'cg-perf-kernel.c',
  'cg-perf-mapping.c',
  'cg-perf-order.c',
  'cg-perf-processes.c',
  'cg-perf-ranges.c',
  'cg-perf-replay.c',
  'cg-perf-sample.c',
  'cg-perf-source.c',
  'cg-perf-stream.c',
  'cg-perf-truncation.c',
  'cg-perf-waits.c',
)
