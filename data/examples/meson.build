# Copied, so that the program finds them in the build folder as it does once installed.
foreach name : ['wordcount-after.zst', 'wordcount-before.zst', 'wordcount.cpp']
  configure_file(input: name, output: name, copy: true, install_dir: pkgdatadir / 'examples')
endforeach
