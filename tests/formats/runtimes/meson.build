# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'runtimes', 'sources': files('test-jfr.c', 'test-pstats.c', 'test-runtimes.c')}
