# SPDX-License-Identifier: GPL-3.0-or-later

foreach part : ['heaps', 'samples', 'scout', 'slices']
  engine_tests += {
    'name': 'perfetto-' + part,
    'sources': files('test-perfetto-' + part + '.c', 'cg-test-perfetto.c', '../pprof/cg-test-wire.c'),
  }
endforeach
