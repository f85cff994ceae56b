# SPDX-License-Identifier: GPL-3.0-or-later

engine_tests += [
  {'name': 'binaries', 'sources': files('test-binaries.c', '../formats/firefox/pond.c')},
  {'name': 'debug-lines', 'sources': files('test-debug-lines.c')},
  {'name': 'unwinder', 'sources': files('test-unwinder.c', '../formats/firefox/pond.c')},
]
