/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-binaries.h"

#include "formats/common/cg-frame-naming.h"
#include "symbols/binaries/cg-kernel-symbols.h"

struct _CgPerfBinary
{
  CgPerfBinaries *list;
  char *path;
  char *build_id; /* only if the mapping had one */
  guint64 inode;
  guint32 generation;
  gboolean is_anonymous;
  gboolean is_in_64_bit_process;

  /* These are made on first use, since a pipe tells a build id only after the mapping. */
  CgMappingId mapping;
  CgBinary *file;
  CgUnwindTable *unwind_table;
};

struct _CgPerfBinaries
{
  CgReader *reader;
  const CgPerfHeader *header;
  GHashTable *binaries; /* by all that tells one from another */
  GHashTable *first_at_path;
  GHashTable *reused_paths; /* those that several files have had */
  GHashTable *by_mapping;
};

static void
free_binary (gpointer data)
{
  CgPerfBinary *binary = data;

  g_clear_pointer (&binary->unwind_table, cg_unwind_table_free);
  g_clear_pointer (&binary->file, cg_binary_free);
  g_free (binary->path);
  g_free (binary->build_id);
  g_free (binary);
}

CgPerfBinaries *
cg_perf_binaries_new (CgReader *reader, const CgPerfHeader *header)
{
  CgPerfBinaries *self = g_new0 (CgPerfBinaries, 1);

  self->reader = reader;
  self->header = header;
  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_binary);
  self->first_at_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->reused_paths = g_hash_table_new (g_str_hash, g_str_equal);
  self->by_mapping = g_hash_table_new (NULL, NULL);
  return self;
}

void
cg_perf_binaries_free (CgPerfBinaries *self)
{
  g_hash_table_unref (self->by_mapping);
  g_hash_table_unref (self->reused_paths);
  g_hash_table_unref (self->first_at_path);
  g_hash_table_unref (self->binaries);
  g_free (self);
}

/* The mappings that perf lists for a process that was running already have no generation. */
static void
note_path (CgPerfBinaries *self, CgPerfBinary *binary)
{
  const CgPerfBinary *first = g_hash_table_lookup (self->first_at_path, binary->path);

  if (binary->inode == 0)
    return;
  if (first == NULL)
    g_hash_table_insert (self->first_at_path, binary->path, binary);
  else if (first->inode != binary->inode
           || (first->generation != 0 && binary->generation != 0
               && first->generation != binary->generation))
    g_hash_table_add (self->reused_paths, binary->path);
}

CgPerfBinary *
cg_perf_binaries_add (CgPerfBinaries *self, const CgPerfMapping *mapping)
{
  /* The kernel has one "[vdso]" for 32-bit processes and another for the rest. */
  gboolean is_in_64_bit_process =
      g_str_equal (mapping->path, "[vdso]") && mapping->range.start > G_MAXUINT32;
  g_autofree char *key =
      g_strdup_printf ("%s %" G_GUINT64_FORMAT " %u %d %s", mapping->build_id ?: "", mapping->inode,
                       mapping->generation, is_in_64_bit_process, mapping->path);
  CgPerfBinary *binary = g_hash_table_lookup (self->binaries, key);

  if (binary != NULL)
    return binary;
  binary = g_new (CgPerfBinary, 1);
  *binary = (CgPerfBinary){ self,
                            g_strdup (mapping->path),
                            g_strdup (mapping->build_id),
                            mapping->inode,
                            mapping->generation,
                            cg_perf_mapping_is_anonymous (mapping),
                            is_in_64_bit_process,
                            .mapping = CG_NONE };
  g_hash_table_insert (self->binaries, g_steal_pointer (&key), binary);
  note_path (self, binary);
  return binary;
}

gboolean
cg_perf_binaries_have_reused_path (const CgPerfBinaries *self)
{
  return g_hash_table_size (self->reused_paths) > 0;
}

gboolean
cg_perf_binary_is_anonymous (const CgPerfBinary *binary)
{
  return binary->is_anonymous;
}

/* perf reads the header's build ids when the recording ends. Where a path has had several files, as
 * in a build that runs one "a.out" after another, nothing tells which of them the id belongs to. */
static const char *
find_build_id (const CgPerfBinary *binary)
{
  const CgPerfBinaries *self = binary->list;

  if (binary->build_id != NULL || g_hash_table_contains (self->reused_paths, binary->path))
    return binary->build_id;
  if (g_str_equal (binary->path, "[vdso]") && !binary->is_in_64_bit_process)
    return NULL;
  return g_hash_table_lookup (self->header->build_ids, binary->path);
}

static CgBinary *
make_file (const CgPerfBinary *binary)
{
  const CgPerfHeader *header = binary->list->header;
  CgRecordedBinary recorded = {
    .path = binary->path,
    .build_id = find_build_id (binary),
    /* Its age alone would pass this machine's C library for that of any other. */
    .recorded_at = binary->inode != 0 ? header->recorded_at : 0,
    .inode = binary->inode,
    .generation = binary->generation,
    .is_from_this_kernel =
        binary->is_in_64_bit_process && cg_kernel_is_running_release (header->kernel_release),
  };

  return cg_binary_new (binary->list->reader->binaries, &recorded);
}

CgUnwindTable *
cg_perf_binary_get_unwind_table (CgPerfBinary *binary, const CgArchitecture *architecture)
{
  if (!binary->is_anonymous && g_once_init_enter (&binary->unwind_table))
    {
      binary->file = binary->file ?: make_file (binary);
      g_once_init_leave (&binary->unwind_table, cg_unwind_table_new (binary->file, architecture));
    }
  return binary->unwind_table;
}

CgFrameId
cg_perf_binaries_get_frame (CgPerfBinaries *self, const CgPerfRange *range, guint64 address)
{
  CgBuilder *builder = self->reader->builder;
  CgPerfBinary *binary = range->owner;

  if (binary->mapping == CG_NONE)
    {
      CgMapping mapping = { cg_builder_string (builder, binary->path, -1),
                            cg_builder_string (builder, find_build_id (binary), -1),
                            cg_builder_string (builder, self->header->architecture, -1),
                            binary->is_anonymous ? CG_ADDRESSES_IN_PROCESS : CG_ADDRESSES_IN_FILE };

      binary->mapping = cg_builder_append_mapping (builder, &mapping);
      g_hash_table_insert (self->by_mapping, GUINT_TO_POINTER (binary->mapping), binary);
    }
  return cg_builder_address_frame (builder, binary->mapping,
                                   binary->is_anonymous ? address
                                                        : address - range->start + range->offset);
}

static CgBinary *
lend_file (gpointer data, CgMappingId mapping)
{
  const CgPerfBinaries *self = data;
  CgPerfBinary *binary = g_hash_table_lookup (self->by_mapping, GUINT_TO_POINTER (mapping));

  if (binary == NULL)
    return NULL;
  if (self->reader->pause == NULL)
    g_clear_pointer (&binary->unwind_table, cg_unwind_table_free);
  /* The file may have been chosen before its path was seen to be reused. */
  if (g_hash_table_contains (self->reused_paths, binary->path))
    g_clear_pointer (&binary->file, cg_binary_free);
  if (binary->file == NULL)
    binary->file = make_file (binary);
  return binary->file;
}

void
cg_perf_binaries_name_frames (CgPerfBinaries *self)
{
  cg_name_frames (self->reader,
                  &(CgFrameNaming){ .finds_lines = TRUE, .lend = lend_file, .data = self });
}
