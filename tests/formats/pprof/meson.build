# SPDX-License-Identifier: GPL-3.0-or-later

test_wire_sources = files('cg-test-wire.c')

engine_tests += {'name': 'wire', 'sources': files('test-wire.c') + test_wire_sources}
engine_tests += {'name': 'pprof', 'sources': files('test-pprof.c') + test_wire_sources}
if can_cap_address_space
  engine_tests += {
    'name': 'long-records',
    'sources': files('test-long-records.c', '../input/cg-test-pack.c') + test_wire_sources,
  }
endif
