# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'sysprof', 'sources': files('test-sysprof.c', '../input/cg-test-growing.c')}
