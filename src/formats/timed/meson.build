engine_sources += files('cg-timed-calls.c')
