# SPDX-License-Identifier: GPL-3.0-or-later

window_deps = [
  engine_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', include_type: 'system'),
]

resources = gnome.compile_resources(
  'cg-resources',
  'callgrove.gresource.xml',
  source_dir: ['.', '../../data', '../../docs'],
)

window_sources = []
subdir('state')
subdir('widgets')
subdir('views')
subdir('dialogs')
subdir('window')

# A library, so that the tests drive the same window.
window = static_library(
  'callgrove-window',
  window_sources,
  resources,
  c_pch: '../../pch/window.h',
  dependencies: window_deps,
)
window_dep = declare_dependency(link_whole: window, dependencies: window_deps)

app = executable('callgrove', 'main.c', dependencies: window_dep, install: true)
