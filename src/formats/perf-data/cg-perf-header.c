/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-header.h"

#include <unistd.h>

#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define MAX_SECTION_SIZE (64 << 20)
#define MAX_EVENTS 4096
#define MAX_COUNTERS (4 << 20)
#define MAX_BUILD_ID_SIZE 20
/* In the flags of a build id's record: the byte after the id holds its length. */
#define HAS_BUILD_ID_SIZE (1 << 15)
#define UPDATE_OF_NAME 2

enum
{
  FEATURE_BUILD_IDS = 2,
  FEATURE_HOST = 3,
  FEATURE_KERNEL_RELEASE = 4,
  FEATURE_PERF_VERSION = 5,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_PROCESSOR = 8,
  FEATURE_COMMAND = 11,
  FEATURE_EVENT_NAMES = 12,
  FEATURE_FOLDER = 24,
};

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

static void
free_event (gpointer event)
{
  g_free (((CgPerfEvent *) event)->name);
  g_free (event);
}

void
cg_perf_header_init (CgPerfHeader *self, gboolean is_big_endian)
{
  *self = (CgPerfHeader){
    .is_big_endian = is_big_endian,
    .events = g_ptr_array_new_with_free_func (free_event),
    .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
}

void
cg_perf_header_clear (CgPerfHeader *self)
{
  g_clear_pointer (&self->events, g_ptr_array_unref);
  g_clear_pointer (&self->build_ids, g_hash_table_unref);
  cg_map_clear (&self->counters);
  cg_vec_clear (&self->counter_events);
  g_free (self->host);
  g_free (self->kernel_release);
  g_free (self->perf_version);
  g_free (self->architecture);
  g_free (self->processor);
  g_free (self->command);
}

CgPerfEvent *
cg_perf_header_find_event (const CgPerfHeader *self, guint64 id)
{
  guint32 counter = cg_map_get (&self->counters, id);

  return counter != CG_NONE ? self->events->pdata[self->counter_events.data[counter]] : NULL;
}

static gboolean
add_event (CgPerfHeader *self, const CgPerfAttributes *attributes, CgPerfCursor ids, GError **error)
{
  CgPerfEvent *event;

  if (self->events->len == MAX_EVENTS
      || self->counter_events.len + cg_perf_cursor_get_rest (&ids) / 8 > MAX_COUNTERS)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("the recording has more than 4,096 events or 4 million counters"));
  event = g_new (CgPerfEvent, 1);
  *event =
      (CgPerfEvent){ *attributes, cg_perf_attributes_spell_name (attributes), self->events->len };
  g_ptr_array_add (self->events, event);
  while (cg_perf_cursor_get_rest (&ids) >= 8)
    {
      cg_map_set (&self->counters, cg_perf_take_u64 (&ids), self->counter_events.len);
      cg_vec_push (&self->counter_events, event->index);
    }
  return TRUE;
}

/* Takes @text. An empty one tells nothing. */
static void
set_text (char **field, char *text)
{
  if (*text != '\0')
    {
      g_free (*field);
      *field = g_steal_pointer (&text);
    }
  g_free (text);
}

static void
read_event_names (CgPerfHeader *self, CgPerfCursor bytes)
{
  guint32 n_events = cg_perf_take_u32 (&bytes);
  guint32 attributes_size = cg_perf_take_u32 (&bytes);

  for (guint32 i = 0; i < n_events && !bytes.has_overrun; i++)
    {
      g_autofree char *name = NULL;
      CgPerfEvent *event = NULL;
      CgPerfCursor ids;
      guint32 n_ids;

      cg_perf_take (&bytes, attributes_size, 1);
      n_ids = cg_perf_take_u32 (&bytes);
      name = cg_perf_take_string (&bytes);
      ids = cg_perf_take (&bytes, n_ids, 8);
      if (n_ids > 0)
        event = cg_perf_header_find_event (self, cg_perf_take_u64 (&ids));
      else if (i < self->events->len)
        event = self->events->pdata[i];
      if (event != NULL)
        set_text (&event->name, g_steal_pointer (&name));
    }
}

static void
read_build_id (CgPerfHeader *self, CgPerfRecord record)
{
  guint mode = cg_perf_record_get_mode (&record);
  g_autofree char *build_id = NULL;
  CgPerfCursor id;
  gpointer known;
  char *path;

  cg_perf_take_u32 (&record.body); /* the process of a guest machine */
  id = cg_perf_take (&record.body, MAX_BUILD_ID_SIZE + 4, 1);
  if (record.body.has_overrun || mode == PERF_RECORD_MISC_GUEST_KERNEL
      || mode == PERF_RECORD_MISC_GUEST_USER)
    return;
  build_id = cg_build_id_spell (id.at, record.misc & HAS_BUILD_ID_SIZE
                                           ? MIN (id.at[MAX_BUILD_ID_SIZE], MAX_BUILD_ID_SIZE)
                                           : MAX_BUILD_ID_SIZE);
  path = cg_perf_dup_text (record.body);
  if (g_hash_table_lookup_extended (self->build_ids, path, NULL, &known)
      && g_strcmp0 (known, build_id) != 0)
    g_clear_pointer (&build_id, g_free);
  g_hash_table_insert (self->build_ids, path, g_steal_pointer (&build_id));
}

static void
read_build_ids (CgPerfHeader *self, CgPerfCursor bytes)
{
  CgPerfRecord record;
  gsize size;

  while ((size = cg_perf_record_peek (&record, bytes)) >= CG_PERF_RECORD_HEADER_SIZE)
    {
      read_build_id (self, record);
      cg_perf_take (&bytes, size, 1);
    }
}

static void
read_command (CgPerfHeader *self, CgPerfCursor bytes)
{
  GString *command = g_string_new (NULL);

  for (guint32 n = cg_perf_take_u32 (&bytes); n > 0 && !bytes.has_overrun; n--)
    {
      g_autofree char *word = cg_perf_take_string (&bytes);

      g_string_append_printf (command, "%s%s", command->len > 0 ? " " : "", word);
    }
  set_text (&self->command, g_string_free (command, FALSE));
}

static void
read_feature (CgPerfHeader *self, guint64 feature, CgPerfCursor bytes)
{
  char **const texts[] = { [FEATURE_HOST] = &self->host,
                           [FEATURE_KERNEL_RELEASE] = &self->kernel_release,
                           [FEATURE_PERF_VERSION] = &self->perf_version,
                           [FEATURE_ARCHITECTURE] = &self->architecture,
                           [FEATURE_PROCESSOR] = &self->processor };

  if (feature < G_N_ELEMENTS (texts) && texts[feature] != NULL)
    set_text (texts[feature], cg_perf_take_string (&bytes));
  else if (feature == FEATURE_BUILD_IDS)
    read_build_ids (self, bytes);
  else if (feature == FEATURE_COMMAND)
    read_command (self, bytes);
  else if (feature == FEATURE_EVENT_NAMES)
    read_event_names (self, bytes);
}

gboolean
cg_perf_header_read_record (CgPerfHeader *self, const CgPerfRecord *record, GError **error)
{
  CgPerfCursor body = record->body;

  if (record->type == CG_PERF_RECORD_ATTRIBUTES)
    {
      CgPerfAttributes attributes = cg_perf_attributes_take (&body);

      if (body.has_overrun)
        return cg_fail (error, CG_ERROR_FAILED, _ ("the list of events is cut off or damaged"));
      return add_event (self, &attributes, body, error);
    }
  if (record->type == CG_PERF_RECORD_BUILD_ID)
    read_build_id (self, *record);
  else if (record->type == CG_PERF_RECORD_FEATURE)
    {
      guint64 feature = cg_perf_take_u64 (&body);

      read_feature (self, feature, body);
    }
  else if (record->type == CG_PERF_RECORD_EVENT_UPDATE
           && cg_perf_take_u64 (&body) == UPDATE_OF_NAME)
    {
      CgPerfEvent *event = cg_perf_header_find_event (self, cg_perf_take_u64 (&body));

      if (event != NULL)
        set_text (&event->name, cg_perf_dup_text (body));
    }
  return TRUE;
}

/* The sections of a file */

static Section
take_section (CgPerfCursor *cursor)
{
  guint64 offset = cg_perf_take_u64 (cursor);

  return (Section){ offset, cg_perf_take_u64 (cursor) };
}

/* Returns the memory behind @cursor, or NULL if the file does not hold the whole section. */
static gpointer
load_section (const CgPerfHeader *self, int fd, Section section, CgPerfCursor *cursor)
{
  g_autofree guint8 *bytes = section.size <= MAX_SECTION_SIZE ? g_malloc (section.size + 1) : NULL;

  if (bytes == NULL
      || pread (fd, bytes, section.size, (off_t) section.offset) != (gssize) section.size)
    return NULL;
  *cursor = cg_perf_cursor (bytes, section.size, self->is_big_endian);
  return g_steal_pointer (&bytes);
}

static gboolean
read_events (CgPerfHeader *self, int fd, Section section, guint64 entry_size, GError **error)
{
  CgPerfCursor entries = { 0 };
  g_autofree gpointer memory = load_section (self, fd, section, &entries);
  gboolean is_whole = memory != NULL && entry_size >= PERF_ATTR_SIZE_VER0 + SECTION_SIZE
                      && section.size >= entry_size;

  while (is_whole && cg_perf_cursor_get_rest (&entries) >= entry_size)
    {
      CgPerfCursor fields = cg_perf_take (&entries, entry_size - SECTION_SIZE, 1);
      CgPerfAttributes attributes = cg_perf_attributes_take (&fields);
      CgPerfCursor ids = { 0 };
      g_autofree gpointer id_memory = load_section (self, fd, take_section (&entries), &ids);

      is_whole = id_memory != NULL && !fields.has_overrun;
      if (is_whole && !add_event (self, &attributes, ids, error))
        return FALSE;
    }
  return is_whole
         || cg_fail (error, CG_ERROR_FAILED, _ ("the list of events is cut off or damaged"));
}

/* The bits are stored in words of the recorder's size. Every recording names its host, which shows
 * when those of a big-endian one have 32 bits. All features that are read here are among the
 * first 32. */
static guint32
take_feature_bits (CgPerfCursor *cursor)
{
  guint64 bits = cg_perf_take_u64 (cursor);

  return cursor->is_big_endian && !(bits >> FEATURE_HOST & 1) && (bits >> (32 + FEATURE_HOST) & 1)
             ? bits >> 32
             : bits;
}

static void
read_features (CgPerfHeader *self, int fd, guint32 bits)
{
  Section table = { self->records_offset + self->records_size,
                    (guint64) __builtin_popcount (bits) * SECTION_SIZE };
  CgPerfCursor sections = { 0 };
  g_autofree gpointer table_memory = load_section (self, fd, table, &sections);

  self->is_cut = table_memory == NULL;
  for (guint feature = 0; feature <= FEATURE_EVENT_NAMES && !self->is_cut; feature++)
    if (bits >> feature & 1)
      {
        CgPerfCursor bytes = { 0 };
        Section section = take_section (&sections);
        g_autofree gpointer memory = load_section (self, fd, section, &bytes);

        if (memory != NULL)
          read_feature (self, feature, bytes);
        else
          self->is_cut = section.size <= MAX_SECTION_SIZE;
      }
}

gboolean
cg_perf_header_read_file (CgPerfHeader *self, int fd, GError **error)
{
  CgPerfCursor fields = { 0 };
  g_autofree gpointer memory = load_section (self, fd, (Section){ 0, FILE_HEADER_SIZE }, &fields);
  guint64 entry_size;
  Section events;
  guint32 features;

  if (memory == NULL)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the file is cut off inside its header"));
  cg_perf_take (&fields, 2, 8); /* the magic number and the header's size */
  entry_size = cg_perf_take_u64 (&fields);
  events = take_section (&fields);
  self->records_offset = cg_perf_take_u64 (&fields);
  self->records_size = cg_perf_take_u64 (&fields);
  take_section (&fields); /* perf no longer fills this one. */
  features = take_feature_bits (&fields);
  if (!read_events (self, fd, events, entry_size, error))
    return FALSE;

  self->has_more_files = features >> FEATURE_FOLDER & 1;
  self->is_cut = self->records_size == 0;
  if (!self->is_cut)
    read_features (self, fd, features);
  return TRUE;
}

void
cg_perf_header_describe (const CgPerfHeader *self, CgBuilder *builder)
{
  g_autofree char *recorder = g_strconcat ("perf ", self->perf_version, NULL);

  cg_builder_set_command (builder, cg_builder_string (builder, self->command, -1));
  if (self->host != NULL)
    cg_builder_add_fact (builder, _ ("Host"), self->host);
  if (self->perf_version != NULL)
    cg_builder_add_fact (builder, _ ("Recorded with"), recorder);
  if (self->processor != NULL)
    cg_builder_add_fact (builder, _ ("Processor"), self->processor);
}
