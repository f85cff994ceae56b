# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'elf-symbols', 'sources': files('test-elf-symbols.c', 'pond.c')}
engine_tests += {'name': 'firefox', 'sources': files('test-firefox.c', 'pond.c')}
