engine_sources += files(
  'cg-perf-data.c',
  'cg-perf-lines.c',
  'cg-perf-script.c',
  'cg-perf-stack.c',
)
