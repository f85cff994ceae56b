/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-jit.h"

#include "formats/common/cg-sampled.h"

/* It holds no process id, so that the functions of two runs meet in a comparison. */
#define JIT_MODULE "[jit]"

#define DUMP_MAGIC 0x4A695444
#define DUMP_HEADER_SIZE 40
#define DUMP_USES_PROCESSOR_CLOCK 1
#define RECORD_HEADER_SIZE 16
#define RECORD_LOAD 0
#define RECORD_MOVE 1
/* Only a record's start is needed. The code itself follows the name. */
#define MAX_RECORD_START (64 << 10)

/* A function that came to lie at an address. */
typedef struct
{
  guint64 time; /* 0 if it is not known */
  guint64 start;
  guint64 size;
  const char *name;
} Load;

typedef struct
{
  char *dump_path; /* NULL unless it has mapped one */
  gboolean is_read;
  CG_VEC (Load) loads;
  gsize n_applied;
  GTree *ranges; /* Each is owned by its name. */
} Process;

struct _CgPerfJit
{
  CgReader *reader;
  const CgPerfHeader *header;
  GHashTable *processes; /* by pid */
  GStringChunk *names;
  CgMap functions; /* by the address of a name */
  gboolean was_asked;
};

static void
free_process (gpointer data)
{
  Process *process = data;

  g_free (process->dump_path);
  cg_vec_clear (&process->loads);
  g_tree_unref (process->ranges);
  g_free (process);
}

CgPerfJit *
cg_perf_jit_new (CgReader *reader, const CgPerfHeader *header)
{
  CgPerfJit *self = g_new (CgPerfJit, 1);

  *self = (CgPerfJit){ reader, header, g_hash_table_new_full (NULL, NULL, NULL, free_process),
                       g_string_chunk_new (64 << 10) };
  return self;
}

void
cg_perf_jit_free (CgPerfJit *self)
{
  g_hash_table_unref (self->processes);
  g_string_chunk_free (self->names);
  cg_map_clear (&self->functions);
  g_free (self);
}

static Process *
add_process (CgPerfJit *self, guint32 pid)
{
  Process *process = g_new0 (Process, 1);

  process->ranges = cg_perf_ranges_new ();
  g_hash_table_insert (self->processes, GUINT_TO_POINTER (pid), process);
  return process;
}

void
cg_perf_jit_note_mapping (CgPerfJit *self, const CgPerfMapping *mapping)
{
  if (g_str_has_prefix (cg_path_get_base (mapping->path), "jit-")
      && g_str_has_suffix (mapping->path, ".dump"))
    add_process (self, mapping->range.pid)->dump_path = g_strdup (mapping->path);
}

/* Takes @taken_path. Returns NULL unless it is a regular file. */
static CgInput *
try_file (const CgPerfJit *self, char *taken_path)
{
  g_autofree char *path = taken_path;

  return g_file_test (path, G_FILE_TEST_IS_REGULAR)
             ? cg_input_open (path, NULL, self->reader->cancellable, NULL)
             : NULL;
}

/* These files have no build id, and a process id means nothing on another machine. */
static CgInput *
open_file (const CgPerfJit *self, const char *path)
{
  const CgBinarySearch *search = self->reader->binaries;
  gboolean is_from_here =
      self->header->host == NULL || g_str_equal (self->header->host, g_get_host_name ());
  CgInput *input = NULL;

  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL && input == NULL; i++)
    input = try_file (self, g_build_filename (search->folders[i], cg_path_get_base (path), NULL));
  if (input == NULL && search->sysroot != NULL)
    input = try_file (self, g_build_filename (search->sysroot, path, NULL));
  if (input == NULL && is_from_here && cg_local_symbols_are_allowed ())
    input = try_file (self, g_strdup (path));
  return input;
}

/* A line is "START SIZE NAME", with both numbers in hex. */
static void
read_map (CgPerfJit *self, Process *process, guint32 pid)
{
  g_autofree char *path = g_strdup_printf ("/tmp/perf-%u.map", pid);
  g_autoptr (CgInput) input = open_file (self, path);
  CgText line;

  while (input != NULL && cg_input_next_line (input, &line))
    {
      char *text = g_string_chunk_insert_len (self->names, line.data, line.length);
      Load load = { .start = g_ascii_strtoull (text, &text, 16) };

      load.size = g_ascii_strtoull (text, &text, 16);
      load.name = g_strstrip (text);
      cg_vec_push (&process->loads, load);
    }
}

/* @indexes leads from the number that the compiler gave a function to its first load. */
static void
read_dump_record (CgPerfJit *self, Process *process, CgPerfCursor record, CgMap *indexes)
{
  guint32 type = cg_perf_take_u32 (&record);
  Load load = { 0 };
  guint64 index;

  cg_perf_take_u32 (&record); /* the size */
  load.time = cg_perf_take_u64 (&record);
  /* The process, the thread and a virtual address come first, and in a move the old address too. */
  cg_perf_take (&record, type == RECORD_MOVE ? 3 : 2, 8);
  load.start = cg_perf_take_u64 (&record);
  load.size = cg_perf_take_u64 (&record);
  index = cg_perf_take_u64 (&record);
  if (type == RECORD_LOAD)
    {
      g_autofree char *name = cg_perf_dup_text (record);

      load.name = g_string_chunk_insert (self->names, name);
      cg_map_set (indexes, index, process->loads.len);
    }
  else if (type == RECORD_MOVE && cg_map_get (indexes, index) != CG_NONE)
    load.name = process->loads.data[cg_map_get (indexes, index)].name;
  if (load.name != NULL && !record.has_overrun)
    cg_vec_push (&process->loads, load);
}

static CgPerfCursor
peek (const CgPerfJit *self, CgInput *input, gsize size)
{
  cg_input_need (input, size);
  return cg_perf_cursor (input->pos, MIN (size, cg_input_available (input)),
                         self->header->is_big_endian);
}

static int
compare_loads (gconstpointer a, gconstpointer b, gpointer unused)
{
  return CG_COMPARE (((const Load *) a)->time, ((const Load *) b)->time);
}

/* Without a shared clock, the last function at each address is taken, as it is from a map. */
static void
order_loads (CgPerfJit *self, Process *process, gboolean uses_processor_clock)
{
  const CgPerfEvent *event = self->header->events->pdata[0];

  g_qsort_with_data (process->loads.data, process->loads.len, sizeof (Load), compare_loads, NULL);
  if (event->attributes.uses_monotonic_clock && !uses_processor_clock)
    return;
  cg_reader_warn (self->reader, _ ("compiled code may have the name of code that later took its "
                                   "place; “perf record -k mono” avoids that"));
  for (gsize i = 0; i < process->loads.len; i++)
    process->loads.data[i].time = 0;
}

static gboolean
read_dump (CgPerfJit *self, Process *process)
{
  g_autoptr (CgInput) input =
      process->dump_path != NULL ? open_file (self, process->dump_path) : NULL;
  g_auto (CgMap) indexes = { 0 };
  CgPerfCursor header;
  guint32 size;
  guint64 flags;

  if (input == NULL)
    return FALSE;
  header = peek (self, input, DUMP_HEADER_SIZE);
  if (cg_perf_take_u32 (&header) != DUMP_MAGIC)
    return FALSE;
  cg_perf_take_u32 (&header); /* the version */
  size = cg_perf_take_u32 (&header);
  cg_perf_take (&header, 5, 4); /* the machine, the process and a time */
  flags = cg_perf_take_u64 (&header);

  while (size >= RECORD_HEADER_SIZE && cg_input_skip (input, size))
    {
      header = peek (self, input, RECORD_HEADER_SIZE);
      cg_perf_take_u32 (&header); /* the type */
      size = cg_perf_take_u32 (&header);
      read_dump_record (self, process, peek (self, input, MIN (size, MAX_RECORD_START)), &indexes);
    }
  order_loads (self, process, (flags & DUMP_USES_PROCESSOR_CLOCK) != 0);
  return TRUE;
}

static const char *
find_name (CgPerfJit *self, guint32 pid, guint64 address, guint64 time)
{
  Process *process =
      g_hash_table_lookup (self->processes, GUINT_TO_POINTER (pid)) ?: add_process (self, pid);
  const CgPerfRange *range;

  if (!process->is_read && !read_dump (self, process))
    read_map (self, process, pid);
  process->is_read = TRUE;
  while (process->n_applied < process->loads.len
         && process->loads.data[process->n_applied].time <= time)
    {
      const Load *load = &process->loads.data[process->n_applied++];

      cg_perf_ranges_add (process->ranges,
                          &(CgPerfRange){ load->start, cg_perf_range_end (load->start, load->size),
                                          .owner = (gpointer) load->name });
    }
  range = cg_perf_ranges_find (process->ranges, address);
  return range != NULL ? range->owner : NULL;
}

CgFrameId
cg_perf_jit_get_frame (CgPerfJit *self, guint32 pid, guint64 address, guint64 time)
{
  CgBuilder *builder = self->reader->builder;
  const char *name = find_name (self, pid, address, time);
  CgStringId module;
  CgSymbol symbol;

  self->was_asked = TRUE;
  if (name == NULL || *name == '\0')
    return CG_NONE;
  module = cg_builder_string (builder, JIT_MODULE, -1);
  symbol = (CgSymbol){ cg_map_get (&self->functions, (guintptr) name) };
  if (symbol.function == CG_NONE)
    {
      symbol.function = cg_reader_function (self->reader, cg_builder_string (builder, name, -1),
                                            module, CG_NO_STRING, CG_NO_STRING);
      cg_map_set (&self->functions, (guintptr) name, symbol.function);
    }
  return cg_builder_located_frame (builder, cg_builder_mapping (builder, &(CgMapping){ module }),
                                   address, &symbol);
}

gboolean
cg_perf_jit_was_asked (const CgPerfJit *self)
{
  return self->was_asked;
}
