engine_sources += files(
  'cg-reader-names.c',
  'cg-reader.c',
  'cg-timed-calls.c',
  'cg-valgrind-frame.c',
)
