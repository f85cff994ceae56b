engine_sources += files('cg-json.c')
