# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'own-code', 'sources': files('test-own-code.c'), 'dependencies': [unit_dep]}
engine_tests += {'name': 'row-sums', 'sources': files('test-row-sums.c'), 'dependencies': [unit_dep]}

foreach name : ['blocks', 'findings', 'series']
  test(
    name,
    executable(
      'test-' + name,
      ['test-' + name + '.c', '../export/shell.c'] + test_wire_sources,
      dependencies: [test_dep, unit_dep],
    ),
    depends: cli,
    env: cli_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
