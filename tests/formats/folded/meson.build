engine_tests += {'name': 'folded', 'sources': files('test-folded.c')}
