engine_sources += files(
  'cg-firefox-file.c',
  'cg-firefox-symbols.c',
  'cg-firefox.c',
)

# The format table's weak references do not pull a reader out of the archive.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_firefox_format'])
