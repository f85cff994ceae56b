# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-html-code.c',
  'cg-html-drawings.c',
  'cg-html-report.c',
  'cg-html-text.c',
)
engine_sources += gnome.compile_resources('cg-html-resources', 'report.gresource.xml', c_name: 'cg_html')
