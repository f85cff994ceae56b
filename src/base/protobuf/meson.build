engine_sources += files('cg-wire-stream.c', 'cg-wire-writer.c', 'cg-wire.c')
