# SPDX-License-Identifier: GPL-3.0-or-later

unit_dep = declare_dependency(
  link_with: static_library('test-engine', 'cg-test-engine.c', dependencies: test_dep),
)

foreach name : [
  'doubts',
  'drawings',
  'extremes',
  'graph-filters',
  'graphs',
  'jobs',
  'listing',
  'matching',
  'names',
  'outline',
  'owners',
  'queries',
  'runs',
  'stacks',
  'statistics',
  'suppressions',
  'text',
  'unnamed',
] + (can_cap_address_space ? ['tight-memory'] : [])
  engine_tests += {
    'name': name,
    'sources': files('test-' + name + '.c') + (name == 'stacks' ? files('naive.c') : []),
    'dependencies': [unit_dep],
  }
endforeach

cli_env = test_env
cli_env.set('CG_TEST_CLI', cli.full_path())
test(
  'cli',
  executable('test-cli', '../cli/test-cli.c', dependencies: [test_dep, unit_dep]),
  depends: cli,
  env: cli_env,
  protocol: 'tap',
  suite: 'cli',
  timeout: 300,
)

# Under ThreadSanitizer, calls to these go through cg-test-races.c.
thread_sources = []
thread_link_args = []
if get_option('b_sanitize') == 'thread'
  thread_sources += files('../support/cg-test-races.c')
  foreach name : [
    'g_atomic_rc_box_release_full',
    'g_cond_wait',
    'g_mutex_lock',
    'g_mutex_unlock',
    'g_once_init_enter',
    'g_once_init_leave',
    'g_task_propagate_boolean',
    'g_task_return_boolean',
    'g_task_run_in_thread',
    'g_thread_pool_new',
    'g_thread_pool_push',
  ]
    thread_link_args += '-Wl,--wrap=' + name
  endforeach
endif
foreach name : ['shared-work', 'stress']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      thread_sources,
      dependencies: [test_dep, unit_dep],
      link_args: thread_link_args,
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'threads',
    timeout: 300,
  )
endforeach
