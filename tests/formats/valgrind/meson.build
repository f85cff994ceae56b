# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += {'name': 'dhat', 'sources': files('test-dhat.c', 'barn.c')}
engine_tests += {'name': 'massif', 'sources': files('test-massif.c', 'barn.c')}
