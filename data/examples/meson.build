# SPDX-License-Identifier: GPL-3.0-or-later

# Copied, so that the program finds them in the build folder as it does once installed.
examples = []
foreach name : ['wordcount-after.zst', 'wordcount-before.zst', 'wordcount.cpp']
  examples += fs.copyfile(name, install: true, install_dir: pkgdatadir / 'examples')
endforeach
