# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += [
  {'name': 'perf-data', 'sources': files('test-perf-data.c', 'cg-test-perf.c')},
  {'name': 'perf-data-code', 'sources': files('test-perf-code.c', 'cg-test-perf.c')},
  {'name': 'real-perf', 'sources': files('test-real-perf.c')},
]
