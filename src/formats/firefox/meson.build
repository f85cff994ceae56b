engine_sources += files(
  'cg-firefox-file.c',
  'cg-firefox-symbols.c',
  'cg-firefox.c',
)
