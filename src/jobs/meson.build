engine_sources += files(
  'cg-job.c',
  'cg-pipeline.c',
  'cg-sources.c',
)
