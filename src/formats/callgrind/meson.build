engine_sources += files(
  'cg-callgrind-costs.c',
  'cg-callgrind-events.c',
  'cg-callgrind-siblings.c',
  'cg-callgrind.c',
)

# A weak reference alone does not draw a reader out of the static library.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_callgrind_format'])
