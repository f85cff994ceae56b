drive = static_library('drive', 'cg-drive.c', include_directories: test_includes, dependencies: window_deps)
drive_dep = declare_dependency(link_with: drive, dependencies: [window_dep, test_dep])

window_env = test_env
window_env.set('GSK_RENDERER', 'cairo')
window_env.set('GSETTINGS_BACKEND', 'memory')
window_env.set('GIO_USE_VFS', 'local')
window_env.set('GTK_A11Y', 'none')
window_env.set('DBUS_SESSION_BUS_ADDRESS', 'disabled:')
# GTK and Fontconfig keep their caches until the end; the tests check that each window is freed.
window_env.set('ASAN_OPTIONS', 'detect_leaks=0')

with_display = find_program('with-display')
foreach name : ['browsing', 'tasks']
  test(
    name,
    with_display,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: drive_dep),
    depends: [schemas] + examples,
    env: window_env,
    priority: 10,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach
