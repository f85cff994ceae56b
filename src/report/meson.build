engine_sources += files(
  'cg-describe-program.c',
  'cg-describe.c',
  'cg-listing-csv.c',
  'cg-listing-json.c',
  'cg-listing.c',
  'cg-palette.c',
)
