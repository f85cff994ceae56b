engine_tests += {'name': 'sysprof', 'sources': files('test-sysprof.c')}
