/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/sysprof/cg-sysprof-names.h"

#include "base/containers/cg-bisect.h"
#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-sampled.h"
#include "formats/common/cg-timed-order.h"

#define SYMBOL_RECORD_SIZE 32
/* Names may overlap, so the file's size does not bound their sum. */
#define MAX_NAME_LENGTH (64 << 10)
/* A reused pid can make a process its own ancestor. */
#define MAX_FORK_DEPTH 256

/* Addresses of one process. Tables of these are sorted by pid and start. */
typedef struct
{
  guint64 start;
  guint64 last;
  guint32 pid;
  guint32 value; /* a map's index, or the offset of a name */
} Range;

typedef CG_VEC (Range) Ranges;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* of `start` in the file */
  guint64 inode;
  guint32 pid;
  CgStringId path;
} Map;

typedef struct
{
  GString *bytes;
  gboolean is_compressed;
  gboolean is_whole;
  Ranges symbols;
} SymbolFile;

struct _CgSysprofNames
{
  CgReader *reader;
  CG_VEC (Map) maps;
  Ranges segments; /* the maps, cut so that none overlap */
  CgMap parents;
  CgMap jit_names;
  CgMap functions;
  CgMap files;      /* from the hash of a path and an inode to a mapping */
  CgNumbers inodes; /* by mapping */
  gint64 recorded_at;
  SymbolFile user;
  SymbolFile kernel;
};

CgSysprofNames *
cg_sysprof_names_new (CgReader *reader)
{
  CgSysprofNames *self = g_new0 (CgSysprofNames, 1);

  self->reader = reader;
  self->user.bytes = g_string_new (NULL);
  self->kernel.bytes = g_string_new (NULL);
  return self;
}

static void
unshare_symbol_file (SymbolFile *file)
{
  file->bytes = g_string_new_len (file->bytes->str, (gssize) file->bytes->len);
  cg_vec_unshare (&file->symbols);
}

CgSysprofNames *
cg_sysprof_names_copy (const CgSysprofNames *self)
{
  CgSysprofNames *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->maps);
  cg_vec_unshare (&copy->segments);
  cg_map_unshare (&copy->parents);
  cg_map_unshare (&copy->jit_names);
  cg_map_unshare (&copy->functions);
  cg_map_unshare (&copy->files);
  cg_vec_unshare (&copy->inodes);
  unshare_symbol_file (&copy->user);
  unshare_symbol_file (&copy->kernel);
  return copy;
}

void
cg_sysprof_names_free (CgSysprofNames *self)
{
  cg_vec_clear (&self->maps);
  cg_vec_clear (&self->segments);
  cg_map_clear (&self->parents);
  cg_map_clear (&self->jit_names);
  cg_map_clear (&self->functions);
  cg_map_clear (&self->files);
  cg_vec_clear (&self->inodes);
  g_string_free (self->user.bytes, TRUE);
  g_string_free (self->kernel.bytes, TRUE);
  cg_vec_clear (&self->user.symbols);
  cg_vec_clear (&self->kernel.symbols);
  g_free (self);
}

void
cg_sysprof_names_add_map (CgSysprofNames *self, guint32 pid, guint64 start, guint64 end,
                          guint64 offset, guint64 inode, CgText path)
{
  CgStringId module = cg_builder_string (self->reader->builder, path.data, path.length);

  if (start >= end)
    return;
  cg_vec_push (&self->maps, (Map){ start, end, offset, inode, pid, module });
}

void
cg_sysprof_names_add_fork (CgSysprofNames *self, guint32 parent, guint32 child)
{
  /* A new thread is recorded as a fork of a process into itself. */
  if (parent != child && parent != CG_NONE)
    cg_map_set (&self->parents, child, parent);
}

void
cg_sysprof_names_add_jit (CgSysprofNames *self, guint64 address, CgText name)
{
  cg_map_set (&self->jit_names, address,
              cg_builder_string (self->reader->builder, name.data, name.length));
}

void
cg_sysprof_names_add_chunk (CgSysprofNames *self, CgText path, CgText data, gboolean is_last)
{
  gboolean is_compressed = path.length > 3 && memcmp (path.data + path.length - 3, ".gz", 3) == 0;
  CgText name = { path.data, path.length - (is_compressed ? 3 : 0) };
  SymbolFile *file = cg_text_equal (name, "__symbols__")      ? &self->user
                     : cg_text_equal (name, "/proc/kallsyms") ? &self->kernel
                                                              : NULL;

  if (file == NULL || file->is_whole)
    return;
  cg_bulk_append (file->bytes, data.data, data.length);
  file->is_compressed = is_compressed;
  file->is_whole = is_last;
}

static inline gboolean
is_range_before (gconstpointer rows, guint32 first, guint32 second)
{
  const Range *a = (const Range *) rows + first, *b = (const Range *) rows + second;

  return a->pid != b->pid ? a->pid < b->pid : a->start < b->start;
}

/* Equal ranges keep their order. Some are missing if the load is cancelled. */
static void
sort_ranges (Ranges *ranges, GCancellable *cancellable)
{
  g_autofree guint32 *order =
      cg_timed_order (ranges->data, ranges->len, is_range_before, cancellable);
  Ranges sorted = { 0 };

  for (gsize i = 0; order != NULL && i < ranges->len && !cg_is_cancelled_at (cancellable, i); i++)
    cg_vec_push (&sorted, ranges->data[order[i]]);
  cg_vec_clear (ranges);
  *ranges = sorted;
}

/* The last range of @pid that starts at @address or before, if it reaches that far. */
static const Range *
find_range (const Ranges *ranges, guint32 pid, guint64 address)
{
  const Range *all = ranges->data;
  gsize n_before =
      cg_bisect (i, 0, ranges->len, all[i].pid != pid ? all[i].pid < pid : all[i].start <= address);

  if (n_before == 0 || all[n_before - 1].pid != pid || address > all[n_before - 1].last)
    return NULL;
  return &all[n_before - 1];
}

/* Cuts the address space at both ends of every map, and gives each piece to the last map that
 * covers it. The maps are taken backwards, and `next` leads past the pieces that have an owner. */
static void
flatten_maps (CgSysprofNames *self)
{
  Ranges *segments = &self->segments;
  g_autofree guint32 *next = cg_bulk_new0 (guint32, 2 * self->maps.len);

  for (gsize i = 0; i < self->maps.len; i++)
    {
      const Map *map = &self->maps.data[i];

      cg_vec_push (segments, (Range){ map->start, G_MAXUINT64, map->pid, CG_NONE });
      cg_vec_push (segments, (Range){ map->end, G_MAXUINT64, map->pid, CG_NONE });
    }
  sort_ranges (segments, self->reader->cancellable);
  for (gsize i = 0; i < segments->len; i++)
    next[i] = i;

  for (gsize i = self->maps.len;
       i-- > 0 && !g_cancellable_is_cancelled (self->reader->cancellable);)
    {
      const Map *map = &self->maps.data[i];
      guint32 at = find_range (segments, map->pid, map->start) - segments->data;
      guint32 end = find_range (segments, map->pid, map->end) - segments->data;

      while (at < end)
        if (next[at] == at)
          {
            segments->data[at].value = i;
            next[at] = at + 1;
          }
        else
          at = next[at] = next[next[at]];
    }
}

static void
unpack (CgSysprofNames *self, SymbolFile *file)
{
  g_autoptr (GBytes) packed = g_string_free_to_bytes (file->bytes);
  g_autoptr (GInputStream) source = g_memory_input_stream_new_from_bytes (packed);
  g_autoptr (GZlibDecompressor) gunzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) stream = g_converter_input_stream_new (source, G_CONVERTER (gunzip));
  char buffer[16 << 10];
  gssize size;

  file->bytes = g_string_new (NULL);
  do
    {
      size = g_input_stream_read (stream, buffer, sizeof buffer, self->reader->cancellable, NULL);
      cg_bulk_append (file->bytes, buffer, MAX (size, 0));
    }
  while (size > 0 && file->bytes->len < CG_MAX_WINDOW_SIZE
         && !g_cancellable_is_cancelled (self->reader->cancellable));
  file->is_whole = size == 0;
}

/* Records of start, end, pid and the name's offset, up to one that is all zero. Sysprof 3.46 writes
 * the last address that it saw as the end. From 45 on, which also compresses the file, the end is
 * the first address after the function. */
static void
parse_user_symbols (SymbolFile *file, GCancellable *cancellable)
{
  static const char end_mark[SYMBOL_RECORD_SIZE];

  for (gsize offset = 0; offset + SYMBOL_RECORD_SIZE <= file->bytes->len;
       offset += SYMBOL_RECORD_SIZE)
    {
      const char *at = file->bytes->str + offset;
      guint64 end = cg_sysprof_number (at + 8, 8);

      if (memcmp (at, end_mark, sizeof end_mark) == 0 || g_cancellable_is_cancelled (cancellable))
        break;
      cg_vec_push (&file->symbols,
                   (Range){ cg_sysprof_number (at, 8), end - (file->is_compressed && end > 0),
                            cg_sysprof_number (at + 16, 4), cg_sysprof_number (at + 20, 4) });
    }
}

/* Lines of "ADDRESS TYPE NAME [MODULE]". Each name is terminated in place. */
static void
parse_kernel_symbols (SymbolFile *file, GCancellable *cancellable)
{
  CgText rest = { file->bytes->str, file->bytes->len }, line;

  while (cg_text_next_line (&rest, &line) && !g_cancellable_is_cancelled (cancellable))
    {
      const char *at = line.data;
      guint64 address;
      gsize offset;

      /* The kernel shows zeros to those who may not know its addresses. */
      if (!cg_scan_hex (&at, &address) || address == 0 || line.data + line.length - at < 4)
        continue;
      offset = at + strlen (" T ") - file->bytes->str;
      file->bytes->str[offset + strcspn (file->bytes->str + offset, " \t\r\n")] = '\0';
      cg_vec_push (&file->symbols, (Range){ address, G_MAXUINT64, 0, offset });
    }
}

static void
prepare_file (CgSysprofNames *self, SymbolFile *file, void (*parse) (SymbolFile *, GCancellable *))
{
  if (file->bytes->len == 0)
    return;
  /* Sysprof marks the last chunk of every file that it embeds. */
  if (!file->is_whole)
    cg_reader_warn_of_cut (self->reader);
  if (file->is_compressed)
    unpack (self, file);
  if (!file->is_whole)
    cg_reader_warn (self->reader,
                    _ ("the embedded symbols are incomplete, so some functions have no name"));

  /* Without the whole list, an address would take the name of some function further down. */
  if (file->is_whole || file != &self->kernel)
    parse (file, self->reader->cancellable);
  sort_ranges (&file->symbols, self->reader->cancellable);
}

gboolean
cg_sysprof_names_prepare (CgSysprofNames *self)
{
  flatten_maps (self);
  prepare_file (self, &self->user, parse_user_symbols);
  prepare_file (self, &self->kernel, parse_kernel_symbols);
  return self->user.symbols.len > 0 || self->jit_names.len > 0;
}

static const Map *
find_map (const CgSysprofNames *self, guint32 pid, guint64 address)
{
  for (guint depth = 0; depth < MAX_FORK_DEPTH; depth++)
    {
      const Range *segment = find_range (&self->segments, pid, address);

      if (segment != NULL && segment->value != CG_NONE)
        return &self->maps.data[segment->value];
      pid = cg_map_get (&self->parents, pid);
      if (pid == CG_NONE)
        break;
    }
  return NULL;
}

static CgStringId
find_symbol (CgSysprofNames *self, const SymbolFile *file, guint32 pid, guint64 address)
{
  const Range *symbol = find_range (&file->symbols, pid, address);
  CgText name;

  if (symbol == NULL || symbol->value == 0)
    return CG_NO_STRING;
  name = cg_sysprof_string (
      (CgText){ file->bytes->str, MIN (file->bytes->len, (gsize) symbol->value + MAX_NAME_LENGTH) },
      symbol->value);
  return cg_builder_string (self->reader->builder, name.data, name.length);
}

/* CG_NO_STRING where there is none. */
static CgStringId
find_name (CgSysprofNames *self, const CgSysprofAddress *place)
{
  static const char placeholder[] = "In file ";
  CgStringId name = cg_map_get (&self->jit_names, place->address);

  if (name == CG_NONE)
    name = find_symbol (self, &self->user, place->pid, place->address);
  if (name == CG_NO_STRING && place->is_kernel)
    name = find_symbol (self, &self->kernel, 0, place->address);
  if (name != CG_NO_STRING
      && g_ascii_strncasecmp (cg_profile_string (self->reader->builder->profile, name), placeholder,
                              strlen (placeholder))
             == 0)
    return CG_NO_STRING;
  return name;
}

/* A capture of the whole system may hold several files of one path, such as those of containers. */
static CgMappingId
get_mapping (CgSysprofNames *self, const Map *map)
{
  CgMappingId mapping =
      cg_map_intern (&self->files, cg_hash_number (map->inode) ^ map->path, self->inodes.len);

  if (mapping == self->inodes.len)
    {
      cg_builder_append_mapping (self->reader->builder,
                                 &(CgMapping){ map->path, .addresses = CG_ADDRESSES_IN_FILE });
      cg_vec_push (&self->inodes, map->inode);
    }
  return mapping;
}

CgFrameId
cg_sysprof_names_get_frame (CgSysprofNames *self, const CgSysprofAddress *place)
{
  CgBuilder *builder = self->reader->builder;
  const Map *map = place->is_kernel ? NULL : find_map (self, place->pid, place->address);
  CgStringId module = map != NULL ? map->path : CG_NO_STRING;
  CgStringId name = find_name (self, place);
  CgSymbol symbol = { 0 };

  if (place->is_kernel)
    module = cg_builder_string (builder, "[kernel.kallsyms]", -1);
  symbol.function =
      cg_sampled_function (self->reader, &self->functions, name, module, CG_NO_STRING);
  if (map == NULL)
    return cg_builder_symbol_frame (builder, &symbol);
  return cg_builder_located_frame (builder, get_mapping (self, map),
                                   place->address - map->start + map->offset, &symbol);
}

static void
describe_binary (gpointer data, CgMappingId mapping, CgRecordedBinary *recorded)
{
  const CgSysprofNames *self = data;

  recorded->inode = self->inodes.data[mapping];
  recorded->recorded_at = recorded->inode != 0 ? self->recorded_at : 0;
}

/* A capture does not say which of its addresses are return addresses, so lines would be off. */
void
cg_sysprof_names_ask_binaries (CgSysprofNames *self, gint64 recorded_at)
{
  self->recorded_at = recorded_at;
  cg_name_frames (self->reader, &(CgFrameNaming){ .describe = describe_binary, .data = self });
}
