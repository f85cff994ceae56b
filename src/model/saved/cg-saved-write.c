/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/saved/cg-saved-pack.h"
#include "model/saved/cg-saved.h"

#include <zlib.h>

static GVariant *
pack_metrics (const CgProfile *profile)
{
  GVariantBuilder metrics;

  g_variant_builder_init (&metrics, G_VARIANT_TYPE ("a" CG_SAVED_METRIC_TYPE));
  for (gsize i = 0; i < profile->metrics.len; i++)
    {
      const CgMetric *metric = &profile->metrics.data[i];

      g_variant_builder_add (&metrics, CG_SAVED_METRIC_TYPE, metric->name, metric->title ?: "",
                             metric->description ?: "", metric->formula ?: "", metric->unit,
                             metric->scale, metric->kind, metric->role);
    }
  return g_variant_builder_end (&metrics);
}

static GVariant *
pack_texts (const GPtrArray *texts)
{
  return g_variant_new_bytestring_array ((const char *const *) texts->pdata, texts->len);
}

static GVariant *
pack_heaps (CgPacker *packer, const CgProfile *profile)
{
  GVariantBuilder heaps;

  g_variant_builder_init (&heaps, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; i < profile->heaps->len; i++)
    {
      const CgHeap *heap = profile->heaps->pdata[i];
      GVariantDict section;

      g_variant_dict_init (&section, NULL);
      cg_pack_tables (packer, &section, cg_saved_heap_tables, heap);
      cg_pack_bytes (packer, &section, "entries", heap->entries.data, heap->entries.len);
      g_variant_dict_insert_value (&section, "suppressions", pack_texts (heap->suppressions));
      g_variant_builder_add_value (&heaps, g_variant_dict_end (&section));
    }
  return g_variant_builder_end (&heaps);
}

static void
pack_line_costs (CgPacker *packer, GVariantDict *section, const CgLineCosts *lines)
{
  cg_pack_tables (packer, section, cg_saved_line_tables, lines);
  cg_pack_costs (packer, section, "line_costs", &lines->values);
}

static gboolean
read_instruction_part (const CgProfile *profile, gsize part, CgInstructionCosts *costs,
                       GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *is_wanted = cg_bulk_new (guint8, profile->functions.len);
  gboolean wants_any = FALSE;

  for (CgFunctionId id = 0; id < profile->functions.len; id++)
    wants_any |= is_wanted[id] = cg_saved_get_instruction_part (id, profile->functions.len) == part;
  for (guint i = 0; i < profile->instruction_files->len && wants_any; i++)
    {
      const CgInstructionFile *file = profile->instruction_files->pdata[i];

      if (!file->read (file, profile, is_wanted, costs, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

/* Returns NULL if the file that has them cannot be read any more. */
static GVariant *
pack_instruction_costs (CgPacker *packer, const CgProfile *profile, GError **error)
{
  g_auto (GVariantBuilder) parts = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (gsize part = 0; part < CG_N_SAVED_INSTRUCTION_PARTS; part++)
    {
      CgInstructionCosts costs = { 0 };
      gboolean is_read = read_instruction_part (profile, part, &costs, packer->cancellable, error);
      GVariantDict section;

      g_variant_dict_init (&section, NULL);
      pack_line_costs (packer, &section, &costs.lines);
      cg_pack_tables (packer, &section, cg_saved_instruction_tables, &costs);
      g_variant_builder_add_value (&parts, g_variant_dict_end (&section));
      cg_instruction_costs_clear (&costs);
      if (!is_read)
        return NULL;
    }
  return g_variant_builder_end (&parts);
}

static GVariant *
pack_code (const CgKeptCode *code, GCancellable *cancellable)
{
  g_auto (CgPacker) packer = cg_packer_begin (&code->strings, cancellable);
  GVariantDict section;

  g_variant_dict_init (&section, NULL);
  cg_pack_tables (&packer, &section, cg_saved_code_tables, code);
  cg_pack_strings (&packer, &section);
  return g_variant_dict_end (&section);
}

static GVariant *
pack_profile (const CgProfile *profile, const CgKeptCode *code, GPtrArray *omissions,
              GCancellable *cancellable)
{
  g_auto (CgPacker) packer = cg_packer_begin (&profile->strings, cancellable);
  g_autoptr (GError) error = NULL;
  GVariant *instructions;
  GVariantDict section;

  g_variant_dict_init (&section, NULL);
  g_variant_dict_insert (&section, "format", "s", profile->format);
  g_variant_dict_insert (&section, "recordings", "u", profile->paths->len);
  g_variant_dict_insert_value (&section, "warnings", pack_texts (profile->warnings));
  g_variant_dict_insert_value (&section, "metrics", pack_metrics (profile));
  cg_pack_tables (&packer, &section, cg_saved_profile_tables, profile);
  cg_pack_costs (&packer, &section, "stack_costs", &profile->stack_costs);
  cg_pack_costs (&packer, &section, "sample_costs", &profile->sample_costs);
  pack_line_costs (&packer, &section, &profile->line_costs);
  g_variant_dict_insert_value (&section, "heaps", pack_heaps (&packer, profile));

  instructions = profile->instruction_files->len > 0
                     ? pack_instruction_costs (&packer, profile, &error)
                     : NULL;
  if (instructions != NULL)
    g_variant_dict_insert_value (&section, "instruction_costs", instructions);
  else if (error != NULL && omissions != NULL)
    g_ptr_array_add (omissions, g_strdup_printf (_ ("The costs by instruction were left out: %s"),
                                                 error->message));
  cg_pack_strings (&packer, &section);
  if (code != NULL)
    g_variant_dict_insert_value (&section, "code", pack_code (code, cancellable));
  return g_variant_dict_end (&section);
}

static GVariant *
pack_body (const CgSavedContents *contents, GPtrArray *omissions, GCancellable *cancellable)
{
  static const char *const side_names[] = { "profile", "base" };
  GVariantDict body;

  g_variant_dict_init (&body, NULL);
  for (guint side = 0; side < 2 && contents->profiles[side] != NULL; side++)
    g_variant_dict_insert_value (
        &body, side_names[side],
        pack_profile (contents->profiles[side], contents->code[side], omissions, cancellable));
  g_variant_dict_insert (&body, "are_runs", "b", contents->are_runs);
  if (contents->renames != NULL)
    g_variant_dict_insert (&body, "renames", "^as", contents->renames);
  if (contents->view != NULL)
    g_variant_dict_insert (&body, "view", "v", contents->view);
  if (contents->notes != NULL)
    g_variant_dict_insert_value (&body, "notes", contents->notes);
  return g_variant_ref_sink (g_variant_dict_end (&body));
}

void
cg_saved_write (const CgSavedContents *contents, GString *out, GPtrArray *omissions,
                GCancellable *cancellable)
{
  g_autoptr (GVariant) native = pack_body (contents, omissions, cancellable);
  g_autoptr (GVariant) body =
      G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap (native) : g_variant_ref (native);
  guint32 version = GUINT32_TO_LE (CG_SAVED_VERSION);
  guint64 length = GUINT64_TO_LE (g_variant_get_size (body));
  guint32 checksum =
      GUINT32_TO_LE (crc32_z (0, g_variant_get_data (body), g_variant_get_size (body)));

  g_string_append_len (out, CG_SAVED_MAGIC, CG_SAVED_MAGIC_SIZE);
  g_string_append_len (out, (const char *) &version, sizeof version);
  g_string_append_len (out, (const char *) &length, sizeof length);
  g_string_append_len (out, g_variant_get_data (body), g_variant_get_size (body));
  g_string_append_len (out, (const char *) &checksum, sizeof checksum);
}
