engine_sources += files(
  'cg-base.c',
  'cg-buckets.c',
  'cg-cancel.c',
  'cg-escape.c',
  'cg-index.c',
  'cg-input.c',
  'cg-map.c',
  'cg-memory.c',
  'cg-output.c',
  'cg-read-ahead.c',
  'cg-strings.c',
  'cg-text.c',
  'cg-unwrap.c',
  'cg-vec.c',
)

subdir('json')
subdir('protobuf')
