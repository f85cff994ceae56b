engine_sources += files(
  'cg-dhat.c',
  'cg-massif.c',
  'cg-valgrind-frame.c',
)

# The format table's weak references do not pull a reader out of the archive.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_dhat_format', '-Wl,-u,cg_massif_format'])
