engine_sources += files('cg-dhat.c')
