engine_sources += files(
  'cg-callers-callees.c',
  'cg-cycles.c',
  'cg-function-table.c',
  'cg-groups.c',
)
