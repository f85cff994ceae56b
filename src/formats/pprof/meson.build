engine_sources += files(
  'cg-pprof-labels.c',
  'cg-pprof-metrics.c',
  'cg-pprof-records.c',
  'cg-pprof-stacks.c',
  'cg-pprof.c',
)

# The format table's reference is weak, and would not pull the reader out of the library.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_pprof_format'])
