cli = executable(
  'callgrove-cli',
  'cg-cli-info.c',
  'cg-cli-lists.c',
  'cg-cli-lookup.c',
  'cg-cli-options.c',
  'cg-cli-progress.c',
  'cg-cli-text.c',
  'cg-grid.c',
  'main.c',
  dependencies: engine_dep,
  install: true,
)
