# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'perf-script', 'sources': files('test-perf-script.c')}
