# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += [
  {'name': 'input', 'sources': files('test-input.c', 'cg-test-pack.c')},
  {'name': 'sum', 'sources': files('test-sum.c', '../heaptrack/cg-test-heap.c')},
]
if can_cap_address_space
  engine_tests += {
    'name': 'limits',
    'sources': files('test-limits.c', 'cg-test-pack.c', '../pprof/cg-test-wire.c'),
  }
endif
