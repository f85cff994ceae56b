# SPDX-License-Identifier: GPL-3.0-or-later

test_env = environment()
test_env.set('G_DEBUG', 'gc-friendly')
test_env.set('G_SLICE', 'always-malloc')
test_env.set('LC_ALL', 'C.UTF-8')
test_env.set('DEBUGINFOD_URLS', '')
test_env.set('CG_TEST_SOURCES', meson.current_source_dir())

test_includes = include_directories('.')
test_support = static_library(
  'test-support',
  'support/cg-test-saved.c',
  'support/cg-test.c',
  'support/cg-test-walk.c',
  include_directories: test_includes,
  dependencies: engine_dep,
)
test_dep = declare_dependency(
  link_with: test_support,
  include_directories: test_includes,
  dependencies: engine_dep,
)

# A sanitizer reserves terabytes of address space, so the tests that cap it belong to plain builds.
can_cap_address_space = get_option('b_sanitize') == 'none'

# Each entry: {'name': ..., 'sources': files(...), 'dependencies': [...], 'priority': ...}
# The last two are optional.
engine_tests = []
subdir('formats')
subdir('symbols')
subdir('unit')
subdir('code')
subdir('export')
subdir('findings')
subdir('fuzz')
subdir('install')
if get_option('window')
  subdir('window')
  subdir('bench')
endif

foreach entry : engine_tests
  test(
    entry['name'],
    executable(
      'test-' + entry['name'],
      entry['sources'],
      dependencies: [test_dep] + entry.get('dependencies', []),
    ),
    env: test_env,
    priority: entry.get('priority', 0),
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach

test('layers', find_program('check-layers'), suite: 'engine')
