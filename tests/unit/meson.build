unit_dep = declare_dependency(
  link_with: static_library('test-engine', 'cg-test-engine.c', dependencies: test_dep),
)

foreach name : [
  'drawings',
  'extremes',
  'graphs',
  'jobs',
  'matching',
  'names',
  'outline',
  'queries',
  'stacks',
  'text',
]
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
