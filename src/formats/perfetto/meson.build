engine_sources += files(
  'cg-perfetto-clocks.c',
  'cg-perfetto-heaps.c',
  'cg-perfetto-interned.c',
  'cg-perfetto-packets.c',
  'cg-perfetto-samples.c',
  'cg-perfetto-slices.c',
  'cg-perfetto-symbols.c',
  'cg-perfetto-tracks.c',
  'cg-perfetto-unpacker.c',
  'cg-perfetto.c',
)

# The format table's reference is weak, and would not pull the reader out of the library.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_perfetto_format'])
