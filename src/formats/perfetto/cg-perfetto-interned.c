/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tables in which a sequence names things by id. An entry may refer to one that comes after it,
 * so it is kept as written and resolved when a sample or an event first needs it. */

#include "formats/perfetto/cg-perfetto-private.h"

/* A path's parts are copied into every mapping that names them. */
#define MAX_PATH_LENGTH 4096

typedef enum
{
  EVENT_NAMES,
  FUNCTION_NAMES, /* and all other strings of Android 10 */
  BUILD_IDS,
  PATH_PARTS,
  SOURCE_PATHS,
  MAPPINGS,
  FRAMES,
  CALLSTACKS,
  TASKS,
  N_TABLES,
} Table;

/* A frame's numbers, which are its fields from 2 on. */
enum
{
  FRAME_NAME,
  FRAME_MAPPING,
  FRAME_ADDRESS,
  FRAME_FILE,
  FRAME_LINE,
  N_FRAME_NUMBERS,
};

typedef struct
{
  gsize first; /* in `bytes` for a string, else in `numbers` */
  guint32 length;
  guint32 n_resolved; /* of a callstack: how many frame ids were replaced by frame numbers */
} Entry;

struct _CgPerfettoTables
{
  CgIdMap rows[N_TABLES];
  CgIdMap values[N_TABLES]; /* the string, mapping, frame number or site, once it is resolved */
  CG_VEC (Entry) entries;
  GString *bytes;
  CgWireNumbers numbers;
};

typedef struct
{
  CgPerfetto *perfetto;
  CgPerfettoTables *heap_tables; /* tried first; either may be NULL */
  CgPerfettoTables *interned;
} Scope;

static CgPerfettoTables *
tables_new (void)
{
  CgPerfettoTables *tables = g_new0 (CgPerfettoTables, 1);

  tables->bytes = g_string_new (NULL);
  return tables;
}

CgPerfettoTables *
cg_perfetto_tables_copy (const CgPerfettoTables *self)
{
  CgPerfettoTables *copy = g_memdup2 (self, sizeof *self);

  for (Table table = 0; table < N_TABLES; table++)
    {
      cg_id_map_unshare (&copy->rows[table]);
      cg_id_map_unshare (&copy->values[table]);
    }
  copy->bytes = g_string_new_len (self->bytes->str, (gssize) self->bytes->len);
  cg_vec_unshare (&copy->entries);
  cg_vec_unshare (&copy->numbers);
  return copy;
}

void
cg_perfetto_tables_free (CgPerfettoTables *tables)
{
  for (Table table = 0; table < N_TABLES; table++)
    {
      cg_id_map_clear (&tables->rows[table]);
      cg_id_map_clear (&tables->values[table]);
    }
  cg_vec_clear (&tables->entries);
  g_string_free (tables->bytes, TRUE);
  cg_vec_clear (&tables->numbers);
  g_free (tables);
}

/* Returns the entry's id. */
static guint64
keep_numbers (CgWireNumbers *numbers, Table table, CgWire message)
{
  CgWireRecord record;
  guint64 id = 0;

  if (table == FRAMES || table == TASKS)
    {
      cg_wire_read_record (message, &record);
      for (guint i = 0; i < (table == FRAMES ? N_FRAME_NUMBERS : 2); i++)
        cg_vec_push (numbers, record.numbers[2 + i]);
      return record.numbers[1];
    }

  /* A mapping is its build id and its path's parts, and a callstack is its frames. */
  if (table == MAPPINGS)
    cg_vec_push (numbers, cg_wire_find_number (message, 2));
  while (cg_wire_next (&message))
    if (cg_wire_is_numbers (&message, table == MAPPINGS ? 7 : 2))
      cg_wire_append_numbers (&message, numbers);
    else if (message.key == CG_WIRE_VARINT (1))
      id = message.number;
  return id;
}

static void
define (CgPerfettoTables **owner, Table table, CgWire message)
{
  CgPerfettoTables *tables = *owner != NULL ? *owner : (*owner = tables_new ());
  Entry entry = { 0 };
  guint64 id;

  if (table < MAPPINGS)
    {
      CgText text = cg_wire_find_bytes (message, 2);

      id = cg_wire_find_number (message, 1);
      entry.first = tables->bytes->len;
      entry.length = cg_bulk_append (tables->bytes, text.data, text.length) ? text.length : 0;
    }
  else
    {
      entry.first = tables->numbers.len;
      id = keep_numbers (&tables->numbers, table, message);
      entry.length = tables->numbers.len - entry.first;
    }
  cg_id_map_set (&tables->rows[table], id, tables->entries.len);
  cg_id_map_set (&tables->values[table], id, CG_NONE);
  cg_vec_push (&tables->entries, entry);
}

void
cg_perfetto_read_interned (CgPerfetto *self, CgWire message)
{
  static const guint fields[N_TABLES] = {
    [EVENT_NAMES] = 2, [FUNCTION_NAMES] = 5, [BUILD_IDS] = 16,
    [PATH_PARTS] = 17, [SOURCE_PATHS] = 18,  [MAPPINGS] = 19,
    [FRAMES] = 6,      [CALLSTACKS] = 7,     [TASKS] = 48,
  };

  while (cg_wire_next (&message))
    for (Table table = 0; table < N_TABLES; table++)
      if (message.key == CG_WIRE_BYTES (fields[table]))
        define (&self->sequence->interned, table, cg_wire_enter (&message));
}

void
cg_perfetto_read_heap_table (CgPerfetto *self, const CgWire *field)
{
  static const Table tables[] = { FUNCTION_NAMES, FRAMES, CALLSTACKS, MAPPINGS };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    if (field->key == CG_WIRE_BYTES (i + 1))
      define (&self->sequence->heap_tables, tables[i], cg_wire_enter (field));
}

/* The tables that define @id, or NULL. *@table becomes the one among them. */
static CgPerfettoTables *
find_owner (const Scope *scope, Table *table, guint64 id)
{
  Table heap_table = *table < MAPPINGS ? FUNCTION_NAMES : *table;

  if (scope->heap_tables != NULL
      && cg_id_map_get (&scope->heap_tables->rows[heap_table], id) != CG_NONE)
    {
      *table = heap_table;
      return scope->heap_tables;
    }
  return scope->interned != NULL && cg_id_map_get (&scope->interned->rows[*table], id) != CG_NONE
             ? scope->interned
             : NULL;
}

static Entry *
get_entry (CgPerfettoTables *tables, Table table, guint64 id)
{
  return &tables->entries.data[cg_id_map_get (&tables->rows[table], id)];
}

static gboolean
find_text (const Scope *scope, Table table, guint64 id, CgText *text)
{
  CgPerfettoTables *tables = id != 0 ? find_owner (scope, &table, id) : NULL;
  const Entry *entry = tables != NULL ? get_entry (tables, table, id) : NULL;

  *text = entry != NULL ? (CgText){ tables->bytes->str + entry->first, entry->length }
                        : cg_text_of ("");
  return entry != NULL || id == 0;
}

/* Works out an entry's value, which is CG_NONE if an id on the way is not known. */
typedef guint32 (*Resolve) (const Scope *scope, CgPerfettoTables *tables, Entry *entry);

static guint32
resolve_slowly (const Scope *scope, Table table, guint64 id, Resolve resolve)
{
  CgPerfettoTables *tables = find_owner (scope, &table, id);
  guint32 value = tables != NULL ? cg_id_map_get (&tables->values[table], id) : CG_NONE;

  if (tables != NULL && value == CG_NONE)
    {
      value = resolve (scope, tables, get_entry (tables, table, id));
      cg_id_map_set (&tables->values[table], id, value);
    }
  return value;
}

static inline guint32
look_up (const Scope *scope, Table table, guint64 id, Resolve resolve)
{
  guint32 value = scope->heap_tables == NULL && scope->interned != NULL
                      ? cg_id_map_get (&scope->interned->values[table], id)
                      : CG_NONE;

  return G_LIKELY (value != CG_NONE) ? value : resolve_slowly (scope, table, id, resolve);
}

static CgStringId
resolve_string (const Scope *scope, CgPerfettoTables *tables, Entry *entry)
{
  return cg_builder_string (scope->perfetto->builder, tables->bytes->str + entry->first,
                            entry->length);
}

static inline CgStringId
look_up_string (const Scope *scope, Table table, guint64 id)
{
  return id != 0 ? look_up (scope, table, id, resolve_string) : CG_NO_STRING;
}

static CgMappingId
resolve_mapping (const Scope *scope, CgPerfettoTables *tables, Entry *entry)
{
  const guint64 *ids = tables->numbers.data + entry->first;
  g_autoptr (GString) path = g_string_new (NULL);
  CgText build_id, part;

  if (!find_text (scope, BUILD_IDS, ids[0], &build_id))
    return CG_NONE;
  for (gsize i = 1; i < entry->length && path->len < MAX_PATH_LENGTH; i++)
    {
      if (!find_text (scope, PATH_PARTS, ids[i], &part))
        return CG_NONE;
      g_string_append_len (g_string_append_c (path, '/'), part.data,
                           MIN (part.length, MAX_PATH_LENGTH));
    }
  /* Some writers give a whole path as one part. */
  if (g_str_has_prefix (path->str, "//"))
    g_string_erase (path, 0, 1);
  return cg_perfetto_mapping (scope->perfetto, (CgText){ path->str, path->len }, build_id);
}

static guint32
resolve_frame (const Scope *scope, CgPerfettoTables *tables, Entry *entry)
{
  const guint64 *numbers = tables->numbers.data + entry->first;
  CgPerfettoFrame frame = {
    .address = numbers[FRAME_ADDRESS],
    .mapping = numbers[FRAME_MAPPING] != 0
                   ? look_up (scope, MAPPINGS, numbers[FRAME_MAPPING], resolve_mapping)
                   : cg_builder_mapping (scope->perfetto->builder,
                                         &(CgMapping){ .addresses = CG_ADDRESSES_AS_LINKED }),
    .name = look_up_string (scope, FUNCTION_NAMES, numbers[FRAME_NAME]),
    .file = look_up_string (scope, SOURCE_PATHS, numbers[FRAME_FILE]),
    .line = numbers[FRAME_LINE],
  };

  if (frame.mapping == CG_NONE || frame.name == CG_NONE || frame.file == CG_NONE)
    return CG_NONE;
  return cg_perfetto_intern_frame (scope->perfetto, &frame);
}

/* A try that fails keeps its progress, so that many samples of a long, broken stack stay cheap. */
static CgSiteId
resolve_callstack (const Scope *scope, CgPerfettoTables *tables, Entry *entry)
{
  CgPerfetto *self = scope->perfetto;

  for (; entry->n_resolved < entry->length; entry->n_resolved++)
    {
      guint64 *id = &tables->numbers.data[entry->first + entry->n_resolved];
      guint32 frame = look_up (scope, FRAMES, *id, resolve_frame);

      if (frame == CG_NONE || !cg_perfetto_may_continue (self, entry->n_resolved + 1))
        return CG_NONE;
      *id = frame;
    }
  self->path.len = 0;
  for (guint32 i = 0; i < entry->length && cg_perfetto_may_continue (self, i + 1); i++)
    cg_vec_push (&self->path, cg_perfetto_use_frame (self, tables->numbers.data[entry->first + i]));
  return cg_builder_path (self->builder, self->path.data, self->path.len,
                          self->reader->cancellable);
}

void
cg_perfetto_warn_of_callstack (CgPerfetto *self)
{
  cg_reader_skip (self->reader, _ ("a sample’s callstack is unknown or empty, so it was left out"));
}

CgSiteId
cg_perfetto_find_callstack (CgPerfetto *self, guint64 id, gboolean is_for_heap)
{
  Scope scope = { self, is_for_heap ? self->sequence->heap_tables : NULL,
                  self->sequence->interned };
  CgSiteId site = look_up (&scope, CALLSTACKS, id, resolve_callstack);

  if (site == CG_NONE)
    cg_perfetto_warn_of_callstack (self);
  return site;
}

CgStringId
cg_perfetto_find_event_name (CgPerfetto *self, guint64 id)
{
  Scope scope = { self, NULL, self->sequence->interned };
  CgStringId name = look_up_string (&scope, EVENT_NAMES, id);

  if (name != CG_NONE)
    return name;
  cg_reader_note (self->reader, _ ("a slice’s name is not defined in the trace"));
  return CG_NO_STRING;
}

gsize
cg_perfetto_recall_event_names (const CgPerfetto *self, const CgPerfettoPlainPacket *plain, gsize n,
                                CgStringId *names)
{
  const CgPerfettoTables *tables = self->sequence->interned;

  for (gsize i = 0; i < n && tables != NULL; i++)
    {
      /* Ends mostly have no id. They follow no pattern, so this does not branch on that. */
      names[i] = cg_id_map_get (&tables->values[EVENT_NAMES], plain[i].id) & -(plain[i].id != 0);
      if (G_UNLIKELY (names[i] == CG_NONE))
        return i;
    }
  return tables != NULL ? n : 0;
}

void
cg_perfetto_find_task (CgPerfetto *self, guint64 id, guint32 *pid, guint32 *tid)
{
  CgPerfettoTables *tables = self->sequence->interned;
  const guint64 *numbers;

  *pid = *tid = 0;
  if (tables == NULL || cg_id_map_get (&tables->rows[TASKS], id) == CG_NONE)
    {
      cg_reader_note (self->reader, _ ("a sample’s thread is not defined in the trace"));
      return;
    }
  numbers = tables->numbers.data + get_entry (tables, TASKS, id)->first;
  *pid = numbers[0];
  *tid = numbers[1];
}
