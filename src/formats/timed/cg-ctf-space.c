#include "formats/timed/cg-ctf-space.h"

#include "symbols/elf/cg-elf-symbols.h"

typedef struct
{
  guint64 base;
  guint64 size;
  CgStringId path;
  CgStringId build_id;
  gboolean is_fixed;
} File;

struct _CgCtfSpace
{
  CgBuilder *builder;
  GTree *files; /* by base; none overlap */
  CgMap frames; /* by address, since the files last changed */
};

/* From high to low, so that an address's lower bound is the file that starts at or below it. */
static int
compare_bases (gconstpointer a, gconstpointer b, gpointer unused)
{
  return CG_COMPARE (*(const guint64 *) b, *(const guint64 *) a);
}

CgCtfSpace *
cg_ctf_space_new (CgBuilder *builder)
{
  CgCtfSpace *self = g_new0 (CgCtfSpace, 1);

  self->builder = builder;
  self->files = g_tree_new_full (compare_bases, NULL, NULL, g_free);
  return self;
}

void
cg_ctf_space_free (CgCtfSpace *self)
{
  g_tree_unref (self->files);
  cg_map_clear (&self->frames);
  g_free (self);
}

/* The highest file that covers any address from @first to @last, or NULL. */
static const File *
find_file (const CgCtfSpace *self, guint64 first, guint64 last)
{
  GTreeNode *node = g_tree_lower_bound (self->files, &last);
  const File *file = node != NULL ? g_tree_node_value (node) : NULL;

  return file != NULL && (file->base >= first || first - file->base < file->size) ? file : NULL;
}

void
cg_ctf_space_load (CgCtfSpace *self, guint64 base, guint64 size, CgStringId path, gboolean is_fixed)
{
  File *file;

  if (size == 0 || path == CG_NO_STRING)
    return;
  for (const File *old;
       (old = find_file (self, base, base + MIN (size - 1, G_MAXUINT64 - base))) != NULL;)
    cg_ctf_space_unload (self, old->base);

  file = g_memdup2 (&(File){ base, size, path, CG_NO_STRING, is_fixed }, sizeof *file);
  g_tree_insert (self->files, &file->base, file);
  cg_map_clear (&self->frames);
}

void
cg_ctf_space_set_build_id (CgCtfSpace *self, guint64 base, CgStringId build_id)
{
  File *file = g_tree_lookup (self->files, &base);

  if (file != NULL)
    file->build_id = build_id;
  cg_map_clear (&self->frames);
}

void
cg_ctf_space_unload (CgCtfSpace *self, guint64 base)
{
  g_tree_remove (self->files, &base);
  cg_map_clear (&self->frames);
}

void
cg_ctf_space_unload_all (CgCtfSpace *self)
{
  g_tree_remove_all (self->files);
  cg_map_clear (&self->frames);
}

CgFrameId
cg_ctf_space_get_frame (CgCtfSpace *self, guint64 address)
{
  CgFrameId frame = cg_map_get (&self->frames, address);
  const File *file;

  if (G_LIKELY (frame != CG_NONE))
    return frame;

  file = find_file (self, address, address);
  if (file == NULL)
    frame = cg_builder_address_frame (self->builder, CG_NONE, address);
  else
    frame = cg_builder_address_frame (
        self->builder, cg_builder_mapping (self->builder, file->path, file->build_id),
        file->is_fixed ? address : address - file->base);
  cg_map_set (&self->frames, address, frame);
  return frame;
}

/* Names */

static void
free_symbols (gpointer symbols)
{
  if (symbols != NULL)
    cg_elf_symbols_free (symbols);
}

static CgElfSymbols *
open_symbols (CgReader *reader, const CgMapping *mapping)
{
  const CgProfile *profile = reader->builder->profile;
  const char *path = cg_profile_string (profile, mapping->path);
  g_autoptr (GError) error = NULL;
  CgElfSymbols *symbols =
      cg_elf_symbols_open (path, cg_profile_string (profile, mapping->build_id), &error);

  if (symbols == NULL)
    cg_reader_warn (reader, _ ("the functions of “%s” are named by their addresses: %s"), path,
                    error->message);
  return symbols;
}

/* @path and @symbols may be NULL. */
static char *
name_address (CgReader *reader, guint64 address, const char *path, const CgElfSymbols *symbols)
{
  const char *name = symbols != NULL ? cg_elf_symbols_lookup (symbols, address) : NULL;

  if (name != NULL)
    return g_strdup (name);
  if (path == NULL)
    {
      cg_reader_warn (
          reader,
          _ ("some functions are named by their addresses, as the trace does not say which files "
             "hold them; record the events “lttng_ust_statedump:*” and “lttng_ust_lib:*” too"));
      return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
    }
  if (symbols != NULL)
    cg_reader_warn (reader,
                    _ ("some functions of “%s” have no symbol, and are named by their addresses"),
                    path);
  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", cg_path_get_base (path), address);
}

gboolean
cg_ctf_name_frames (CgReader *reader, GError **error)
{
  CgBuilder *builder = reader->builder;
  const CgProfile *profile = builder->profile;
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func (free_symbols);

  /* Only the files that were called into have a mapping. */
  for (gsize i = 0; i < profile->mappings.len && !g_cancellable_is_cancelled (reader->cancellable);
       i++)
    g_ptr_array_add (tables, open_symbols (reader, &profile->mappings.data[i]));

  for (CgFrameId id = 0;
       id < profile->frames.len && !g_cancellable_is_cancelled (reader->cancellable); id++)
    {
      const CgFrame *frame = &profile->frames.data[id];
      gboolean is_mapped = frame->mapping != CG_NONE;
      CgStringId module = is_mapped ? profile->mappings.data[frame->mapping].path : CG_NO_STRING;
      g_autofree char *name =
          name_address (reader, frame->address, cg_profile_string (profile, module),
                        is_mapped ? tables->pdata[frame->mapping] : NULL);
      CgSymbol symbol = { cg_reader_function (reader, cg_builder_string (builder, name, -1), module,
                                              CG_NO_STRING, CG_NO_STRING) };

      cg_builder_set_symbols (builder, id, &symbol, 1);
    }
  return !g_cancellable_set_error_if_cancelled (reader->cancellable, error);
}
