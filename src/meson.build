# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources = []
engine_deps = [
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('zlib'),
  dependency('libzstd'),
  dependency('sqlite3'),
  cc.find_library('iberty'),
  cc.find_library('m'),
]

# A folder includes only from those above it.
subdir('base')
subdir('model')
subdir('symbols')
subdir('formats')
subdir('analysis')
subdir('report')
subdir('export')
subdir('tools')
subdir('jobs')

source_includes = include_directories('.', '..')
engine = static_library(
  'callgrove',
  engine_sources,
  c_pch: '../pch/engine.h',
  include_directories: source_includes,
  dependencies: engine_deps,
)
engine_dep = declare_dependency(
  link_with: engine,
  include_directories: source_includes,
  dependencies: engine_deps,
)

subdir('cli')
if get_option('window')
  subdir('app')
endif

# What "./dev run" builds: everything but the tests.
programs = [cli] + (babeltrace_dep.found() ? [ctf_decoder] : [])
alias_target('programs', programs + catalogues + (get_option('window') ? [app, schemas] + examples : []))
