# SPDX-License-Identifier: GPL-3.0-or-later

project(
  'callgrove',
  'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.callgrove.Callgrove'
prefix = get_option('prefix')
datadir = get_option('datadir')
pkgdatadir = datadir / 'callgrove'

cc = meson.get_compiler('c')
fs = import('fs')
gnome = import('gnome')
i18n = import('i18n')

# The oldest supported versions are also the newest API that the code may use.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Callgrove"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    # The libraries are static, so the compiler may inline a public function in its own file.
    '-fno-semantic-interposition',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

config = configuration_data()
config.set_quoted('CG_APP_ID', app_id)
config.set_quoted('CG_VERSION', meson.project_version())
config.set_quoted('CG_LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('CG_PKGDATADIR', prefix / pkgdatadir)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())

subdir('po')
subdir('data')
subdir('src')
if get_option('tests')
  subdir('tests')
endif

configure_file(output: 'config.h', configuration: config)
