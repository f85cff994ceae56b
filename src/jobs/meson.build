engine_sources += files(
  'cg-job.c',
  'cg-pipeline.c',
  'cg-siblings-job.c',
  'cg-sources.c',
)
