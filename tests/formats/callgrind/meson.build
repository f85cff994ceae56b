# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'callgrind', 'sources': files('test-callgrind.c', 'cg-test-places.c')}
engine_tests += {
  'name': 'callgrind-parts',
  'sources': files('test-callgrind-parts.c', 'cg-test-places.c'),
}
engine_tests += {'name': 'callgrind-runs', 'sources': files('test-callgrind-runs.c')}
