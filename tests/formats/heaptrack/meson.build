# SPDX-License-Identifier: GPL-3.0-or-later

foreach name : ['heaptrack', 'heaptrack-costs']
  engine_tests += {'name': name, 'sources': files('test-' + name + '.c', 'cg-test-heap.c')}
endforeach
