engine_sources += files('cg-timed-calls.c', 'cg-trace-event.c')
