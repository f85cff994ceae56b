engine_sources += files('cg-speedscope.c')
