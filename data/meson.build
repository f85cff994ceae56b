# SPDX-License-Identifier: GPL-3.0-or-later

subdir('examples')

foreach program : get_option('window') ? ['callgrove-cli', 'callgrove'] : ['callgrove-cli']
  install_man('man' / program + '.1')
  install_data('completion/callgrove.bash', rename: program, install_dir: datadir / 'bash-completion/completions')
endforeach
install_data('completion/callgrove.zsh', rename: '_callgrove', install_dir: datadir / 'zsh/site-functions')

if not get_option('window')
  subdir_done()
endif

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

# Not i18n.merge_file, whose output stays as it is when a translation changes.
msgfmt = find_program('msgfmt')
desktop_files = []
foreach ending, entry : {
  '.desktop': {'kind': '--desktop', 'folder': 'applications'},
  '.metainfo.xml': {'kind': '--xml', 'folder': 'metainfo'},
  '.mime.xml': {'kind': '--xml', 'folder': 'mime/packages'},
}
  desktop_files += custom_target(
    input: app_id + ending + '.in',
    output: app_id + ending,
    command: [msgfmt, entry['kind'], '--template=@INPUT@', '-d', meson.project_source_root() / 'po', '-o', '@OUTPUT@'],
    depend_files: translations,
    install: true,
    install_dir: datadir / entry['folder'],
  )
endforeach

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
