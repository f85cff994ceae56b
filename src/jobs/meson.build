engine_sources += files(
  'cg-graph-layout.c',
  'cg-job.c',
  'cg-pipeline.c',
  'cg-sources.c',
)
