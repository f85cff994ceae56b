/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-space.h"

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
        self->builder,
        cg_builder_mapping (self->builder, &(CgMapping){ file->path, file->build_id,
                                                         .addresses = CG_ADDRESSES_AS_LINKED }),
        file->is_fixed ? address : address - file->base);
  cg_map_set (&self->frames, address, frame);
  return frame;
}
