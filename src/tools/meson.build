engine_sources += files('cg-graph-layout.c')
