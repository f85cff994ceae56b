engine_sources += files('cg-wire-writer.c', 'cg-wire.c')
