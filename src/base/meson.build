# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-base.c',
  'cg-cancel.c',
  'cg-control-group.c',
  'cg-escape.c',
  'cg-memory.c',
  'cg-sandbox.c',
  'cg-text.c',
)

subdir('containers')
subdir('io')
subdir('json')
subdir('protobuf')
