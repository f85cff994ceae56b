engine_tests += {'name': 'cpuprofile', 'sources': files('test-cpuprofile.c')}
