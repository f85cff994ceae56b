engine_sources += files(
  'cg-trace-async.c',
  'cg-trace-chunks.c',
  'cg-trace-event.c',
  'cg-trace-samples.c',
  'cg-trace-sniff.c',
)
