engine_sources += files('cg-folded.c')

# A weak reference alone does not draw a reader out of the static library.
engine_deps += declare_dependency(link_args: ['-Wl,-u,cg_folded_format'])
