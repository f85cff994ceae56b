/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sysprof's captures, in one pass. Names can come after the samples, so until the end each site
 * holds the number of an address where its frame will be. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"
#include "formats/common/cg-sampled.h"
#include "formats/sysprof/cg-sysprof-names.h"

#define MAGIC 0xfdca975e
#define FILE_HEADER_SIZE 256
#define RECORD_HEADER_SIZE 24
#define FIRST_CONTEXT_MARKER ((guint64) -4095)
#define KERNEL_CONTEXT ((guint64) -128)

/* Sysprof calls its records frames. */
typedef enum
{
  RECORD_SAMPLE = 2,
  RECORD_MAP = 3,
  RECORD_PROCESS = 4,
  RECORD_FORK = 5,
  RECORD_JITMAP = 7,
  RECORD_LOG = 12,
  RECORD_FILE_CHUNK = 13,
  RECORD_ALLOCATION = 14,
} RecordType;

typedef struct
{
  CgSysprofAddress place;
  CgSiteId site;
} Step;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  guint metric;
  CgSysprofNames *names;
  CG_VEC (CgSysprofAddress) addresses;
  CgIndex address_index;
  CG_VEC (CgSysprofAddress) stack; /* of this sample, innermost first */
  CG_VEC (Step) previous;          /* of the one before, outermost first */
  CgMap tracks;                    /* by pid and tid */
  CgIds track_pids;
  CgMap commands; /* by pid */
  gboolean has_allocations;
  gint64 recorded_at; /* in Unix time, or 0 */
} Sysprof;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  guint32 magic = cg_sysprof_number (head.data, 4);

  return magic == MAGIC || magic == GUINT32_SWAP_LE_BE (MAGIC) ? CG_SNIFF_YES : CG_SNIFF_NO;
}

/* The end is 0 where the recorder could not go back to write it. */
static void
note_span (Sysprof *self, const char *header)
{
  gint64 start = cg_sysprof_number (header + 72, 8);
  gint64 end = cg_sysprof_number (header + 80, 8);

  if (start > 0)
    cg_builder_note_time (self->builder, start);
  if (start > 0 && end > start)
    cg_builder_note_time (self->builder, end);
}

/* After a pause, the recorder may have moved the end. */
static gboolean
reread_span (Sysprof *self, GError **error)
{
  g_autoptr (CgInput) input =
      cg_input_open (self->reader->path, NULL, self->reader->cancellable, error);

  if (input != NULL && cg_input_need (input, FILE_HEADER_SIZE))
    note_span (self, input->pos);
  return input != NULL;
}

static gboolean
read_header (Sysprof *self, GError **error)
{
  CgInput *input = self->reader->input;
  g_autofree char *date = NULL;
  g_autoptr (GDateTime) moment = NULL;

  if (!cg_input_need (input, FILE_HEADER_SIZE))
    return cg_input_fail (input, error, _ ("the file is cut off inside its header"));
  if (cg_sysprof_number (input->pos, 4) != MAGIC || (input->pos[5] & 1) == 0)
    return cg_input_fail (input, error,
                          _ ("this capture is from a big-endian machine, and Callgrove reads only "
                             "little-endian ones"));
  if (input->pos[4] != 1)
    return cg_input_fail (
        input, error, _ ("this is version %d of Sysprof’s format, and Callgrove reads version 1"),
        (guint8) input->pos[4]);

  date = g_strndup (input->pos + 8, 64);
  cg_builder_add_fact (self->builder, _ ("Recorded on"), date);
  moment = g_date_time_new_from_iso8601 (date, NULL);
  self->recorded_at = moment != NULL ? g_date_time_to_unix (moment) : 0;
  cg_builder_note_date (self->reader->builder, self->recorded_at * G_USEC_PER_SEC, TRUE);

  note_span (self, input->pos);
  input->pos += FILE_HEADER_SIZE;
  return TRUE;
}

static CgTrackId
get_track (Sysprof *self, guint32 pid, guint32 tid)
{
  CgTrackId track = cg_map_intern (&self->tracks, cg_pair (pid, tid), self->track_pids.len);

  if (track == self->track_pids.len)
    {
      cg_builder_track (self->builder,
                        &(CgTrack){ .process = cg_sampled_id (self->reader, (gint32) pid),
                                    .thread = cg_sampled_id (self->reader, (gint32) tid) });
      cg_vec_push (&self->track_pids, pid);
    }
  return track;
}

/* The outer frames are mostly those of the sample before, and need no look-up. */
static CgSiteId
find_site (Sysprof *self)
{
  CgSiteId site = CG_NONE;

  for (gsize depth = 0; depth < self->stack.len; depth++)
    {
      const CgSysprofAddress *place = &self->stack.data[self->stack.len - 1 - depth];

      if (depth == self->previous.len
          || memcmp (place, &self->previous.data[depth].place, sizeof *place) != 0)
        {
          guint32 number =
              cg_index_intern_record (&self->address_index, &self->addresses, place, sizeof *place);

          self->previous.len = depth;
          cg_vec_push (&self->previous,
                       (Step){ *place, cg_builder_site (self->builder, site, number) });
        }
      site = self->previous.data[depth].site;
    }
  return site;
}

static gboolean
read_sample (Sysprof *self, CgText record, guint32 pid)
{
  gsize count = cg_sysprof_number (record.data + 24, 2);
  CgSysprofAddress place = { .pid = pid };
  CgStackId stack;

  if (record.length < 32 + count * 8)
    return FALSE;

  self->stack.len = 0;
  for (gsize i = 0; i < count; i++)
    {
      place.address = cg_sysprof_number (record.data + 32 + i * 8, 8);
      if (place.address >= FIRST_CONTEXT_MARKER)
        place.is_kernel = place.address == KERNEL_CONTEXT;
      else
        cg_vec_push (&self->stack, place);
    }
  /* No code has a marker's address, so this one frame will be unknown. */
  if (self->stack.len == 0)
    cg_vec_push (&self->stack, (CgSysprofAddress){ .address = G_MAXUINT64, .pid = pid });

  stack = cg_builder_stack (self->builder, find_site (self),
                            get_track (self, pid, cg_sysprof_number (record.data + 28, 4)));
  cg_builder_add_sample_cost (
      self->builder,
      cg_builder_append_sample (self->builder, stack, cg_sysprof_number (record.data + 8, 8)),
      self->metric, 1);
  return TRUE;
}

static gboolean
read_jitmap (Sysprof *self, CgText record)
{
  gsize offset = 28;

  if (record.length < offset)
    return FALSE;
  for (guint32 n_left = cg_sysprof_number (record.data + 24, 4); n_left > 0; n_left--)
    {
      CgText name = cg_sysprof_string (record, offset + 8);

      if (offset + 8 >= record.length)
        return FALSE;
      cg_sysprof_names_add_jit (self->names, cg_sysprof_number (record.data + offset, 8), name);
      offset += 8 + name.length + 1;
    }
  return TRUE;
}

/* The sampler logs "Lost N samples" each time that the kernel's buffer has overflowed. */
static void
read_log (Sysprof *self, CgText record)
{
  CgText domain = cg_sysprof_string ((CgText){ record.data, MIN (record.length, 64) }, 32);
  CgText message = cg_sysprof_string (record, 64);
  g_autofree char *count = NULL;

  if (!cg_text_equal (domain, "Sampler") || !cg_text_has_prefix (message, "Lost "))
    return;
  count = g_strndup (message.data + strlen ("Lost "), message.length - strlen ("Lost "));
  cg_reader_warn_of_loss (self->reader, g_ascii_strtoull (count, NULL, 10),
                          _ ("Sysprof lost some samples while it recorded"));
}

/* FALSE if the record is too short for what it holds. */
static gboolean
read_record (Sysprof *self, CgText record)
{
  const char *at = record.data;
  guint32 pid = cg_sysprof_number (at + 4, 4);
  CgText text;

  switch ((guint8) at[16])
    {
    case RECORD_SAMPLE:
      return read_sample (self, record, pid);
    case RECORD_JITMAP:
      return read_jitmap (self, record);
    case RECORD_MAP:
      if (record.length < 56)
        return FALSE;
      cg_sysprof_names_add_map (self->names, pid, cg_sysprof_number (at + 24, 8),
                                cg_sysprof_number (at + 32, 8), cg_sysprof_number (at + 40, 8),
                                cg_sysprof_number (at + 48, 8), cg_sysprof_string (record, 56));
      break;
    case RECORD_PROCESS:
      text = cg_text_strip (cg_sysprof_string (record, 24));
      cg_map_set (&self->commands, pid, cg_builder_string (self->builder, text.data, text.length));
      break;
    case RECORD_FORK:
      if (record.length < 28)
        return FALSE;
      cg_sysprof_names_add_fork (self->names, pid, cg_sysprof_number (at + 24, 4));
      break;
    case RECORD_LOG:
      read_log (self, record);
      break;
    case RECORD_FILE_CHUNK:
      text.length = cg_sysprof_number (at + 26, 2);
      if (record.length < 284 + text.length)
        return FALSE;
      text.data = at + 284;
      cg_sysprof_names_add_chunk (self->names, cg_sysprof_string ((CgText){ at, 284 }, 28), text,
                                  at[24] & 1);
      break;
    case RECORD_ALLOCATION:
      self->has_allocations = TRUE;
      break;
    default:
      break;
    }
  return TRUE;
}

/* Where the file ends before a record does, this leaves the start of that record unread. */
static gboolean
read_records (Sysprof *self, gboolean *has_reached_end, GError **error)
{
  CgInput *input = self->reader->input;

  while (!cg_input_at_end (input))
    {
      gsize length =
          cg_input_need (input, 2) ? cg_sysprof_number (input->pos, 2) : RECORD_HEADER_SIZE;

      if (length == 0)
        return TRUE; /* room that the recorder had not filled yet */
      if (length < RECORD_HEADER_SIZE || length % 8 != 0)
        {
          cg_reader_skip (
              self->reader,
              _ ("a record has an impossible length, so the rest of the file was left out"));
          return TRUE;
        }
      if (!cg_input_need (input, length))
        break;
      if (!read_record (self, (CgText){ input->pos, length }))
        return cg_input_fail (input, error, _ ("a record is too short for what it holds"));
      input->pos += length;
    }
  *has_reached_end = TRUE;
  return TRUE;
}

static void
name_sites (Sysprof *self)
{
  const CgProfile *profile = self->builder->profile;
  g_autofree CgFrameId *frames = cg_bulk_new_ids (self->addresses.len);

  if (!cg_sysprof_names_prepare (self->names) && profile->samples.len > 0)
    cg_reader_warn (self->reader,
                    _ ("the capture holds no function names; record it without “--no-decode”"));
  for (gsize i = 0;
       i < self->addresses.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    frames[i] = cg_sysprof_names_get_frame (self->names, &self->addresses.data[i]);
  for (gsize i = 0;
       i < profile->sites.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    cg_builder_set_site_frame (self->builder, i, frames[profile->sites.data[i].frame]);
}

/* A capture has a command only if all its samples are of one process. */
static void
name_tracks (Sysprof *self)
{
  const CgProfile *profile = self->builder->profile;
  gboolean is_one_process = TRUE;

  for (gsize i = 0; i < self->track_pids.len; i++)
    {
      CgStringId command = cg_map_get (&self->commands, self->track_pids.data[i]);

      cg_builder_name_track (self->builder, i, command != CG_NONE ? command : CG_NO_STRING,
                             profile->tracks.data[i].name);
      is_one_process &= self->track_pids.data[i] == self->track_pids.data[0];
    }
  if (is_one_process && profile->tracks.len > 0)
    cg_builder_set_command (self->builder, profile->tracks.data[0].process_name);
}

static void
sysprof_free (gpointer data)
{
  Sysprof *self = data;

  cg_sysprof_names_free (self->names);
  cg_vec_clear (&self->addresses);
  cg_index_clear (&self->address_index);
  cg_vec_clear (&self->stack);
  cg_vec_clear (&self->previous);
  cg_map_clear (&self->tracks);
  cg_vec_clear (&self->track_pids);
  cg_map_clear (&self->commands);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sysprof, sysprof_free)

static Sysprof *
sysprof_new (CgReader *reader)
{
  Sysprof *self = g_new (Sysprof, 1);

  *self = (Sysprof){
    .reader = reader,
    .builder = reader->builder,
    .metric = cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT),
    .names = cg_sysprof_names_new (reader),
  };
  return self;
}

/* Takes @self, and returns a copy to finish with. */
static Sysprof *
pause_reading (Sysprof *self)
{
  Sysprof *copy = g_memdup2 (self, sizeof *self);

  cg_pause_begin (self->reader, self, sysprof_free);
  copy->builder = self->reader->builder;
  copy->names = cg_sysprof_names_copy (self->names);
  cg_vec_unshare (&copy->addresses);
  cg_index_unshare (&copy->address_index);
  cg_vec_unshare (&copy->stack);
  cg_vec_unshare (&copy->previous);
  cg_map_unshare (&copy->tracks);
  cg_vec_unshare (&copy->track_pids);
  cg_map_unshare (&copy->commands);
  return copy;
}

static gboolean
read_sysprof (CgReader *reader, GError **error)
{
  Sysprof *paused = cg_pause_take_state (reader);
  g_autoptr (Sysprof) self = paused ?: sysprof_new (reader);
  gboolean has_reached_end = FALSE;

  if (!(paused != NULL ? reread_span (self, error) : read_header (self, error))
      || !read_records (self, &has_reached_end, error)
      || g_cancellable_set_error_if_cancelled (reader->cancellable, error))
    return FALSE;
  if (has_reached_end && reader->is_followed)
    self = pause_reading (self);
  if (has_reached_end && cg_input_available (reader->input) > 0)
    cg_reader_warn_of_cut (reader);
  if (self->has_allocations)
    cg_reader_warn (
        reader,
        _ ("the capture’s memory allocations were left out; only its CPU samples are shown"));
  name_sites (self);
  cg_sysprof_names_ask_binaries (self->names, self->recorded_at);
  name_tracks (self);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 120, N_ ("The whole system, with Sysprof"), "sysprof-cli capture.syscap -- ./program" },
  { 0 },
};

const CgFormat cg_sysprof_format = {
  .name = "sysprof",
  .title = N_ ("Sysprof"),
  .sniff = sniff,
  .read = read_sysprof,
  .recipes = recipes,
};
