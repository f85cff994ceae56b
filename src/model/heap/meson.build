engine_sources += files(
  'cg-heap-recorder.c',
  'cg-heap.c',
)
