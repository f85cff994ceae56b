/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/cg-firefox-symbols.h"

#include "formats/common/cg-json-fields.h"

/* What the .syms.json file has for one library. */
typedef struct
{
  CgStringId code_id;
  CgStringId debug_name;
  CgNumbers symbols; /* indices into its string table */
  CgMap addresses;   /* to indices into `symbols` */
} Listing;

/* Where one of the profile's libraries gets its names. */
typedef struct
{
  gboolean has_sought_listing;
  const Listing *listing;
} Source;

struct _CgFirefoxSymbols
{
  CgReader *reader;
  const CgFirefoxFile *file;
  Source *sources;

  CgStrings pool;
  CgIds names;
  CG_VEC (Listing) listings;
  GHashTable *listings_by_id; /* by lower-case code id */
  GHashTable *listings_by_name;
};

static void
read_known_address (CgJson *json, Listing *listing)
{
  g_auto (CgNumbers) pair = { 0 };

  cg_json_append_ints (json, &pair);
  if (pair.len == 2 && pair.data[1] >= 0 && pair.data[1] < CG_NONE)
    cg_map_set (&listing->addresses, pair.data[0], pair.data[1]);
  else
    cg_json_fail (json, _ ("expected an address and the index of its symbol"));
}

static void
read_symbol (CgJson *json, Listing *listing)
{
  gint64 name = -1;

  for (cg_json_enter_object (json); cg_json_find_key (json, "symbol");)
    cg_json_read_int (json, &name);
  cg_vec_push (&listing->symbols, name);
}

static void
read_listing (CgFirefoxSymbols *self, CgJson *json)
{
  Listing listing = { 0 };
  CgText key;

  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    if (cg_text_equal (key, "code_id"))
      listing.code_id = cg_json_intern (json, &self->pool);
    else if (cg_text_equal (key, "debug_name"))
      listing.debug_name = cg_json_intern (json, &self->pool);
    else if (cg_text_equal (key, "symbol_table"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_symbol (json, &listing);
    else if (cg_text_equal (key, "known_addresses"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_known_address (json, &listing);
  cg_vec_push (&self->listings, listing);
}

static gboolean
read_listings (CgFirefoxSymbols *self, const char *path, GError **error)
{
  g_autoptr (CgInput) input = cg_input_open (path, NULL, self->reader->cancellable, error);
  g_auto (CgJson) json = { 0 };
  CgText key;

  if (input == NULL)
    return FALSE;
  json = cg_json_begin (input);
  for (cg_json_enter_object (&json); cg_json_next_key (&json, &key);)
    if (cg_text_equal (key, "string_table"))
      cg_json_append_strings (&json, &self->pool, &self->names);
    else if (cg_text_equal (key, "data"))
      for (cg_json_enter_array (&json); cg_json_next_item (&json);)
        read_listing (self, &json);
  return cg_input_check (input, error) && cg_json_finish (&json, error);
}

/* samply puts it beside the profile, in place of the last extension. */
static void
load_symbols_file (CgFirefoxSymbols *self)
{
  const char *profile_path = self->reader->path;
  const char *dot = strrchr (cg_path_get_base (profile_path), '.');
  g_autofree char *path = g_strdup_printf (
      "%.*s.syms.json", (int) (strlen (profile_path) - (dot != NULL ? strlen (dot) : 0)),
      profile_path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GError) error = NULL;

  if (g_str_equal (profile_path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return;
  if (!read_listings (self, path, &error))
    {
      cg_reader_warn (self->reader, _ ("the names in %s were not used: %s"), name, error->message);
      return;
    }

  for (gsize i = 0; i < self->listings.len; i++)
    {
      Listing *listing = &self->listings.data[i];

      if (listing->code_id != CG_NO_STRING)
        g_hash_table_insert (self->listings_by_id,
                             g_ascii_strdown (cg_strings_get (&self->pool, listing->code_id), -1),
                             listing);
      if (listing->debug_name != CG_NO_STRING)
        g_hash_table_insert (self->listings_by_name,
                             (gpointer) cg_strings_get (&self->pool, listing->debug_name), listing);
    }
}

CgFirefoxSymbols *
cg_firefox_symbols_new (CgReader *reader, const CgFirefoxFile *file)
{
  CgFirefoxSymbols *self = g_new0 (CgFirefoxSymbols, 1);

  self->reader = reader;
  self->file = file;
  self->sources = g_new0 (Source, file->libs.len);
  self->listings_by_id = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->listings_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  cg_strings_init (&self->pool);
  load_symbols_file (self);
  return self;
}

void
cg_firefox_symbols_free (CgFirefoxSymbols *self)
{
  for (gsize i = 0; i < self->listings.len; i++)
    {
      cg_vec_clear (&self->listings.data[i].symbols);
      cg_map_clear (&self->listings.data[i].addresses);
    }
  cg_vec_clear (&self->listings);
  cg_vec_clear (&self->names);
  g_hash_table_unref (self->listings_by_id);
  g_hash_table_unref (self->listings_by_name);
  cg_strings_clear (&self->pool);
  g_free (self->sources);
  g_free (self);
}

/* In lower case, or NULL. */
static char *
copy_code_id (const CgFirefoxSymbols *self, const CgFirefoxLib *lib)
{
  return lib->code_id != CG_NO_STRING
             ? g_ascii_strdown (cg_strings_get (&self->file->pool, lib->code_id), -1)
             : NULL;
}

/* The name decides only where one side has no code id. */
static const Listing *
find_listing (const CgFirefoxSymbols *self, const CgFirefoxLib *lib)
{
  g_autofree char *code_id = copy_code_id (self, lib);
  const Listing *listing =
      code_id != NULL ? g_hash_table_lookup (self->listings_by_id, code_id) : NULL;

  if (listing != NULL || lib->debug_name == CG_NO_STRING)
    return listing;
  listing = g_hash_table_lookup (self->listings_by_name,
                                 cg_strings_get (&self->file->pool, lib->debug_name));
  return listing != NULL && (code_id == NULL || listing->code_id == CG_NO_STRING) ? listing : NULL;
}

static const char *
find_listed_name (const CgFirefoxSymbols *self, const Listing *listing, guint64 address)
{
  guint32 symbol = cg_map_get (&listing->addresses, address);
  guint64 name = symbol < listing->symbols.len ? listing->symbols.data[symbol] : -1;

  return name < self->names.len ? cg_strings_get (&self->pool, self->names.data[name]) : NULL;
}

const char *
cg_firefox_symbols_lookup (CgFirefoxSymbols *self, gsize lib, guint64 address)
{
  Source *source = &self->sources[lib];

  if (!source->has_sought_listing)
    source->listing = find_listing (self, &self->file->libs.data[lib]);
  source->has_sought_listing = TRUE;
  return source->listing != NULL ? find_listed_name (self, source->listing, address) : NULL;
}
