# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'allocators', 'sources': files('test-allocators.c')}
