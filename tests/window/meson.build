# SPDX-License-Identifier: GPL-3.0-or-later

counts_leaks = get_option('b_sanitize').contains('address')
drive_args = counts_leaks ? ['-DCG_COUNTS_LEAKS'] : []
drive = static_library(
  'drive',
  'cg-drive-chooser.c',
  'cg-drive-keys.c',
  'cg-drive.c',
  c_args: drive_args,
  include_directories: test_includes,
  dependencies: window_deps,
)
drive_dep = declare_dependency(
  link_whole: drive,
  compile_args: drive_args,
  link_args: counts_leaks ? ['-Wl,--wrap=cg_chooser_run'] : [],
  dependencies: [window_dep, test_dep],
)

window_env = test_env
window_env.set('GSK_RENDERER', 'cairo')
# The search for an OpenGL driver takes time, and leaks what the drivers that it unloads had kept.
if dependency('gtk4').version().version_compare('>= 4.16')
  window_env.set('GDK_DISABLE', 'gl,vulkan')
else
  window_env.set('GDK_DEBUG', 'gl-disable')
endif
window_env.set('GSETTINGS_BACKEND', 'memory')
window_env.set('GIO_USE_VFS', 'local')
window_env.set('GTK_A11Y', 'none')
window_env.set('DBUS_SESSION_BUS_ADDRESS', 'disabled:')
window_env.set('LSAN_OPTIONS', 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp')

with_display = find_program('with-display')
foreach name : ['answers', 'browsing', 'code', 'first-screen', 'limits', 'locale', 'loop', 'quick-start', 'sandbox', 'stress', 'table', 'tasks', 'text', 'view-state']
  test(
    name,
    with_display,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: drive_dep),
    depends: [schemas] + examples + catalogues,
    env: window_env,
    priority: 10,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach

# It types with xdotool, so it is no part of the suite that also runs on Wayland. It kills the window
# at the end, which would leave a sanitizer nothing to report.
if not counts_leaks
  test(
    'accessibility',
    with_display,
    args: ['dbus-run-session', '--', files('check-accessibility'), app],
    depends: schemas,
    env: window_env,
    priority: 10,
    suite: 'accessibility',
    timeout: 600,
  )
endif
