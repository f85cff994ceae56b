engine_sources += files(
  'cg-dhat.c',
  'cg-massif.c',
  'cg-valgrind-frame.c',
)
