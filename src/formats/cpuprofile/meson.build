engine_sources += files(
  'cg-cpuprofile.c',
  'cg-v8-profile.c',
  'cg-v8-samples.c',
)
