# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'folded', 'sources': files('test-folded.c')}
