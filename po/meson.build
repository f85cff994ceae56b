# SPDX-License-Identifier: GPL-3.0-or-later

catalogues = i18n.gettext(meson.project_name(), preset: 'glib')[0]

translations = files('LINGUAS')
foreach line : fs.read('LINGUAS').strip().split('\n')
  if not line.startswith('#')
    translations += files(line + '.po')
  endif
endforeach
