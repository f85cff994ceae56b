engine_tests += {'name': 'speedscope', 'sources': files('test-speedscope.c')}
