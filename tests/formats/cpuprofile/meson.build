# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'cpuprofile', 'sources': files('test-cpuprofile.c')}
