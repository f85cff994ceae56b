engine_sources += files('cg-massif.c')
