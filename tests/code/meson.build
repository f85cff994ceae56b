# SPDX-License-Identifier: GPL-3.0-or-later

foreach name : ['instructions', 'line-pairing', 'source-check']
  engine_tests += {
    'name': name,
    'sources': files('test-' + name + '.c', 'cg-test-code.c'),
    'dependencies': [unit_dep],
  }
endforeach
