# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'firefox', 'sources': files('test-firefox.c', 'pond.c')}
