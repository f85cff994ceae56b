# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'speedscope', 'sources': files('test-speedscope.c')}
