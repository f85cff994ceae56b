test_wire_sources = files('cg-test-wire.c')

engine_tests += {'name': 'wire', 'sources': files('test-wire.c') + test_wire_sources}
