engine_sources += files(
  'cg-listing-csv.c',
  'cg-listing-json.c',
  'cg-listing.c',
)
