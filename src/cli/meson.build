# SPDX-License-Identifier: GPL-3.0-or-later

cli = executable(
  'callgrove-cli',
  'cg-cli-check.c',
  'cg-cli-export.c',
  'cg-cli-lists.c',
  'cg-cli-messages.c',
  'cg-cli-options.c',
  'cg-cli-progress.c',
  'cg-cli-record.c',
  'main.c',
  dependencies: engine_dep,
  install: true,
)
