engine_sources += files(
  'cg-matching.c',
  'cg-names.c',
  'cg-profile-set.c',
  'cg-system-code.c',
)
