engine_sources += files('cg-folded.c')
