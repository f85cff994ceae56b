engine_tests += {'name': 'elf-symbols', 'sources': files('test-elf-symbols.c', 'pond.c')}
