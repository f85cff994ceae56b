# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += [
  {'name': 'input', 'sources': files('test-input.c', 'cg-test-pack.c')},
  {
    'name': 'growing',
    'sources': files(
      'test-growing.c',
      'cg-test-growing.c',
      '../perf-data/cg-test-perf.c',
      '../pprof/cg-test-wire.c',
    ),
  },
  {'name': 'sum', 'sources': files('test-sum.c', '../heaptrack/cg-test-heap.c')},
]
if can_cap_address_space
  engine_tests += {
    'name': 'limits',
    'sources': files('test-limits.c', 'cg-test-pack.c', '../pprof/cg-test-wire.c'),
  }
endif
