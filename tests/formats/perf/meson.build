# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'perf-script', 'sources': files('test-perf-script.c')}
engine_tests += {'name': 'perf-data', 'sources': files('test-perf-data.c')}
