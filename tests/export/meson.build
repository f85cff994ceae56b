# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'palette', 'sources': files('test-palette.c')}

foreach name : ['check', 'export-files', 'exports', 'record', 'saved']
  test(
    name,
    executable(
      'test-' + name,
      ['test-' + name + '.c', 'shell.c'],
      dependencies: [test_dep, unit_dep],
    ),
    depends: cli,
    env: cli_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach

test('html', find_program('test-html'), args: cli, env: test_env, suite: 'cli', timeout: 300)
