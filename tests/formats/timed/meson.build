# SPDX-License-Identifier: GPL-3.0-or-later

test_calls_sources = files('cg-test-calls.c')

engine_tests += [
  {
    'name': 'json',
    'sources': files('test-json.c'),
    'dependencies': [dependency('json-glib-1.0', include_type: 'system')],
  },
  {'name': 'timed-calls', 'sources': files('test-timed-calls.c') + test_calls_sources},
  {'name': 'trace-event', 'sources': files('test-trace-event.c') + test_calls_sources},
]

# Apart from the others, since it needs the decoder built.
test(
  'ctf',
  executable('test-ctf', 'test-ctf.c', 'cg-test-ctf.c', test_calls_sources, dependencies: test_dep),
  depends: babeltrace_dep.found() ? [ctf_decoder] : [],
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)
