/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-notes.h"
#include "model/saved/cg-saved-check.h"
#include "model/saved/cg-saved-instructions.h"
#include "model/saved/cg-saved-unpack.h"
#include "model/saved/cg-saved.h"

#include <zlib.h>

#define MAX_RECORDINGS 1000000
#define CHECKSUM_SIZE 4

typedef struct
{
  CgSavedFormatFunc find_format;
  gconstpointer data;
  gboolean are_runs;
} Context;

/* Titles are stored as they were shown. Those in English can still be translated. */
static const char *
translate (const char *text)
{
  return *text != '\0' ? _ (text) : NULL;
}

static void
read_metrics (CgBuilder *builder, CgUnpacker *unpacker, GVariantDict *section)
{
  g_autoptr (GVariant) metrics =
      g_variant_dict_lookup_value (section, "metrics", G_VARIANT_TYPE ("a" CG_SAVED_METRIC_TYPE));

  for (gsize i = 0; metrics != NULL && i < g_variant_n_children (metrics) && !unpacker->is_damaged;
       i++)
    {
      g_autoptr (GVariant) packed = g_variant_get_child_value (metrics, i);
      guint32 unit, kind, role;
      CgMetric metric;

      g_variant_get (packed, "(&s&s&s&suxuu)", &metric.name, &metric.title, &metric.description,
                     &metric.formula, &unit, &metric.scale, &kind, &role);
      metric.title = translate (metric.title);
      metric.description = translate (metric.description);
      metric.unit = unit;
      metric.kind = kind;
      /* A later release may know more roles. */
      metric.role = role < CG_N_ROLES ? role : CG_ROLE_NONE;
      unpacker->is_damaged |= unit > CG_UNIT_NANOSECONDS || kind > CG_METRIC_LEVEL
                              || cg_builder_metric (builder, &metric) != i;
    }
  unpacker->sizes[CG_SAVED_METRICS] = builder->profile->metrics.len;
}

static void
read_texts (GVariantDict *section, const char *name, GPtrArray *texts)
{
  g_auto (GStrv) stored = NULL;

  g_variant_dict_lookup (section, name, "^aay", &stored);
  for (gsize i = 0; stored != NULL && stored[i] != NULL; i++)
    g_ptr_array_add (texts, g_utf8_make_valid (stored[i], -1));
}

static void
read_heaps (CgProfile *profile, CgUnpacker *unpacker, GVariantDict *section)
{
  g_autoptr (GVariant) heaps =
      g_variant_dict_lookup_value (section, "heaps", G_VARIANT_TYPE ("aa{sv}"));

  for (gsize i = 0; heaps != NULL && i < g_variant_n_children (heaps) && !unpacker->is_damaged; i++)
    {
      g_autoptr (GVariant) packed = g_variant_get_child_value (heaps, i);
      g_auto (GVariantDict) heap_section = G_VARIANT_DICT_INIT (packed);
      CgSavedRows entries = cg_unpack_bytes (unpacker, &heap_section, "entries");
      CgHeap *heap = cg_heap_new ();

      g_ptr_array_add (profile->heaps, heap);
      heap->entries = (typeof (heap->entries)){ entries.data, entries.len, entries.capacity };
      cg_unpack_tables (unpacker, &heap_section, cg_saved_heap_tables, heap);
      read_texts (&heap_section, "suppressions", heap->suppressions);
      unpacker->is_damaged |= heap->ticks.len == 0 || heap->suppressions->len > CG_MAX_SUPPRESSIONS;
    }
}

static void
read_code (CgProfile *profile, CgUnpacker *unpacker, GVariantDict *section)
{
  g_autoptr (GVariant) packed =
      g_variant_dict_lookup_value (section, "code", G_VARIANT_TYPE_VARDICT);
  g_auto (GVariantDict) code_section = G_VARIANT_DICT_INIT (packed);
  g_auto (CgIds) strings = { 0 };
  CgUnpacker code_unpacker = *unpacker;

  if (packed == NULL)
    return;
  profile->kept_code = cg_kept_code_new ();
  cg_unpack_strings (&code_unpacker, &code_section, &profile->kept_code->strings, &strings);
  cg_unpack_tables (&code_unpacker, &code_section, cg_saved_code_tables, profile->kept_code);
  unpacker->is_damaged = code_unpacker.is_damaged || !cg_saved_check_code (profile->kept_code);
}

/* The profile keeps the format that it was recorded in, since that decides how its functions are
 * matched in a comparison. */
static void
read_origin (const Context *context, CgProfile *profile, CgUnpacker *unpacker,
             GVariantDict *section)
{
  g_autofree char *format = NULL;
  guint32 n_recordings = 1;

  if (g_variant_dict_lookup (section, "format", "s", &format))
    context->find_format (context->data, format, &profile->format, &profile->format_title,
                          &profile->presets);
  g_variant_dict_lookup (section, "recordings", "u", &n_recordings);
  unpacker->is_damaged |= n_recordings == 0 || n_recordings > MAX_RECORDINGS;
  while (profile->paths->len < n_recordings && !unpacker->is_damaged)
    g_ptr_array_add (profile->paths, g_strdup (profile->paths->pdata[0]));
  unpacker->sizes[CG_SAVED_RUNS] = profile->paths->len;
  profile->has_repeated_paths = profile->paths->len > 1;
  profile->is_saved = TRUE;
  profile->holds_runs = context->are_runs;
  read_texts (section, "warnings", profile->warnings);
}

static gboolean
read_profile (const Context *context, CgBuilder *builder, GVariant *packed)
{
  g_auto (GVariantDict) section = G_VARIANT_DICT_INIT (packed);
  g_autoptr (GVariant) instructions =
      g_variant_dict_lookup_value (&section, "instruction_costs", G_VARIANT_TYPE ("aa{sv}"));
  g_auto (CgIds) strings = { 0 };
  CgProfile *profile = builder->draft;
  CgUnpacker unpacker = { 0 };

  read_origin (context, profile, &unpacker, &section);
  read_metrics (builder, &unpacker, &section);
  cg_unpack_strings (&unpacker, &section, &profile->strings, &strings);
  cg_unpack_tables (&unpacker, &section, cg_saved_profile_tables, profile);
  cg_unpack_costs (&unpacker, &section, "stack_costs", profile->stacks.len, &profile->stack_costs);
  cg_unpack_costs (&unpacker, &section, "sample_costs", profile->samples.len,
                   &profile->sample_costs);
  cg_unpack_line_costs (&unpacker, &section, &profile->line_costs);
  read_heaps (profile, &unpacker, &section);
  read_code (profile, &unpacker, &section);
  if (unpacker.is_damaged || !cg_saved_check_profile (profile)
      || (context->are_runs && profile->dumps.len > 0))
    return FALSE;
  if (instructions != NULL && profile->evidence == CG_EVIDENCE_CALL_GRAPH)
    cg_builder_add_instruction_file (builder,
                                     cg_saved_instructions_new (profile, instructions, &strings));
  return TRUE;
}

static gboolean
read_base (const Context *context, CgProfile *profile, GVariant *packed)
{
  g_autoptr (CgBuilder) builder = cg_builder_new ();

  cg_builder_set_origin (builder, profile->paths->pdata[0], profile->format, profile->format_title);
  if (read_profile (context, builder, packed))
    profile->saved_base = cg_builder_finish (builder, NULL);
  return profile->saved_base != NULL;
}

/* A part of the file would keep all of its bytes in memory. */
static GVariant *
copy_entry (GVariantDict *body, const char *name, const char *type)
{
  g_autoptr (GVariant) entry = g_variant_dict_lookup_value (body, name, G_VARIANT_TYPE (type));
  g_autoptr (GBytes) bytes =
      entry != NULL ? g_bytes_new (g_variant_get_data (entry), g_variant_get_size (entry)) : NULL;

  return entry != NULL
             ? g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (type), bytes, FALSE))
             : NULL;
}

static gboolean
read_body (Context *context, CgBuilder *builder, GBytes *bytes)
{
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));
  g_autoptr (GVariant) native =
      G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap (stored) : g_variant_ref (stored);
  g_auto (GVariantDict) body = G_VARIANT_DICT_INIT (native);
  g_autoptr (GVariant) after =
      g_variant_dict_lookup_value (&body, "profile", G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) base = g_variant_dict_lookup_value (&body, "base", G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) view = copy_entry (&body, "view", "v");
  CgProfile *profile = builder->draft;

  g_variant_dict_lookup (&body, "are_runs", "b", &context->are_runs);
  g_variant_dict_lookup (&body, "renames", "^as", &profile->saved_renames);
  profile->saved_view = view != NULL ? g_variant_get_variant (view) : NULL;
  profile->saved_notes = copy_entry (&body, "notes", CG_NOTES_TYPE);
  return after != NULL && read_profile (context, builder, after)
         && (base == NULL || read_base (context, profile, base));
}

gboolean
cg_saved_read (CgBuilder *builder, GBytes *bytes, CgSavedFormatFunc find_format, gconstpointer data,
               GError **error)
{
  gsize size;
  const guint8 *file = g_bytes_get_data (bytes, &size);
  g_autoptr (GBytes) body = NULL;
  guint32 version, checksum;
  guint64 length;

  if (size < CG_SAVED_HEADER_SIZE + CHECKSUM_SIZE)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the file is cut off; copy it again"));
  memcpy (&version, file + CG_SAVED_MAGIC_SIZE, sizeof version);
  memcpy (&length, file + CG_SAVED_MAGIC_SIZE + sizeof version, sizeof length);
  length = GUINT64_FROM_LE (length);
  if (GUINT32_FROM_LE (version) > CG_SAVED_VERSION)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("a newer Callgrove wrote this file, in version %u of its format; this one "
                       "reads up to version %d"),
                    GUINT32_FROM_LE (version), CG_SAVED_VERSION);
  if (length > size - CG_SAVED_HEADER_SIZE - CHECKSUM_SIZE)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the file is cut off; copy it again"));
  if (length < size - CG_SAVED_HEADER_SIZE - CHECKSUM_SIZE)
    return cg_fail (
        error, CG_ERROR_FAILED,
        _ ("more bytes follow the saved profile; open files that were joined one by one"));
  memcpy (&checksum, file + CG_SAVED_HEADER_SIZE + length, sizeof checksum);
  body = g_bytes_new_from_bytes (bytes, CG_SAVED_HEADER_SIZE, length);
  return (crc32_z (0, file + CG_SAVED_HEADER_SIZE, length) == GUINT32_FROM_LE (checksum)
          && read_body (&(Context){ find_format, data }, builder, body))
         || cg_fail (error, CG_ERROR_FAILED, _ ("the file is damaged"));
}
