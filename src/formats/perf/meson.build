engine_sources += files(
  'cg-perf-data.c',
  'cg-perf-lines.c',
  'cg-perf-script.c',
  'cg-perf-stack.c',
)

# A weak reference alone does not draw a reader out of the static library.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_perf_data_format', '-Wl,-u,cg_perf_script_format'])
