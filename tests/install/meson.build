# SPDX-License-Identifier: GPL-3.0-or-later

test(
  'installed-files',
  find_program('check-staged'),
  args: [meson.project_build_root(), prefix] + (get_option('window') ? ['window'] : []),
  depends: programs + catalogues + examples + (get_option('window') ? [app] + desktop_files : []),
  env: test_env,
  suite: 'install',
  timeout: 300,
)

foreach shell : ['bash', 'zsh']
  test(
    shell + '-completion',
    find_program('check-completion'),
    args: [shell, cli] + (get_option('window') ? [app] : []),
    env: test_env,
    suite: 'install',
    timeout: 300,
  )
endforeach
