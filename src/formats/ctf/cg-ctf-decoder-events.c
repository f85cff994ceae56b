/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-ctf-decoder-events.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ABSENT G_MAXUINT64

/* A member of a structure field, looked up once for each class of event. */
typedef struct
{
  guint64 index; /* ABSENT if there is none of the right type */
  gboolean is_signed;
} Member;

typedef struct
{
  gboolean matters;
  gboolean is_malformed;
  CgCtfKind kind;
  Member process;
  Member thread;
  Member thread_name;
  Member address;
  Member size;
  Member path;
  Member is_pic;
  Member build_id;
} Layout;

static const struct
{
  const char *name;
  CgCtfKind kind;
  const char *address; /* the field, if it has one */
} known_events[] = {
  { "lttng_ust_cyg_profile:func_entry", CG_CTF_ENTRY, "addr" },
  { "lttng_ust_cyg_profile:func_exit", CG_CTF_EXIT, "addr" },
  { "lttng_ust_cyg_profile_fast:func_entry", CG_CTF_ENTRY, "addr" },
  { "lttng_ust_cyg_profile_fast:func_exit", CG_CTF_FAST_EXIT },
  { "lttng_ust_statedump:start", CG_CTF_UNLOAD_ALL },
  { "lttng_ust_statedump:bin_info", CG_CTF_LOAD, "baddr" },
  { "lttng_ust_statedump:build_id", CG_CTF_BUILD_ID, "baddr" },
  { "lttng_ust_lib:load", CG_CTF_LOAD, "baddr" },
  { "lttng_ust_lib:build_id", CG_CTF_BUILD_ID, "baddr" },
  { "lttng_ust_lib:unload", CG_CTF_UNLOAD, "baddr" },
};

static struct
{
  guint64 from;
  guint64 until;
  GHashTable *n_losses; /* by stream, those that wait for its next packet; NULL without a slice */
} slice;

void
cg_ctf_limit_to_slice (guint64 from, guint64 until)
{
  g_clear_pointer (&slice.n_losses, g_hash_table_unref);
  slice.from = from;
  slice.until = until;
  slice.n_losses = g_hash_table_new (NULL, NULL);
}

void
cg_ctf_write_record (CgCtfRecord record, const char *text)
{
  record.text_length = text != NULL ? strlen (text) : 0;
  if (fwrite_unlocked (&record, sizeof record, 1, stdout) != 1
      || (record.text_length > 0 && fwrite_unlocked (text, record.text_length, 1, stdout) != 1))
    _exit (EXIT_FAILURE);
}

static gboolean
has_type (const bt_field_class *field_class, bt_field_class_type type)
{
  return bt_field_class_type_is (bt_field_class_get_type (field_class), type);
}

/* An array must be one of unsigned integers. @structure and @name may be NULL. */
static Member
find_member (const bt_field_class *structure, const char *name, bt_field_class_type type)
{
  guint64 n = structure != NULL ? bt_field_class_structure_get_member_count (structure) : 0;

  for (guint64 i = 0; i < n; i++)
    {
      const bt_field_class_structure_member *member =
          bt_field_class_structure_borrow_member_by_index_const (structure, i);
      const bt_field_class *found =
          bt_field_class_structure_member_borrow_field_class_const (member);

      if (g_strcmp0 (bt_field_class_structure_member_get_name (member), name) == 0
          && has_type (found, type)
          && (type != BT_FIELD_CLASS_TYPE_ARRAY
              || has_type (bt_field_class_array_borrow_element_field_class_const (found),
                           BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)))
        return (Member){ i, has_type (found, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER) };
    }
  return (Member){ ABSENT };
}

static Layout *
layout_new (const bt_event_class *event_class)
{
  const bt_stream_class *stream_class = bt_event_class_borrow_stream_class_const (event_class);
  const bt_field_class *context =
      bt_stream_class_borrow_event_common_context_field_class_const (stream_class);
  const bt_field_class *payload = bt_event_class_borrow_payload_field_class_const (event_class);
  Layout *layout = g_new0 (Layout, 1);

  for (guint i = 0; i < G_N_ELEMENTS (known_events); i++)
    {
      if (g_strcmp0 (bt_event_class_get_name (event_class), known_events[i].name) != 0)
        continue;
      *layout = (Layout){
        .matters = TRUE,
        .kind = known_events[i].kind,
        .process = find_member (context, "vpid", BT_FIELD_CLASS_TYPE_INTEGER),
        .thread = find_member (context, "vtid", BT_FIELD_CLASS_TYPE_INTEGER),
        .thread_name = find_member (context, "procname", BT_FIELD_CLASS_TYPE_STRING),
        .address = find_member (payload, known_events[i].address, BT_FIELD_CLASS_TYPE_INTEGER),
        .size = find_member (payload, "memsz", BT_FIELD_CLASS_TYPE_INTEGER),
        .path = find_member (payload, "path", BT_FIELD_CLASS_TYPE_STRING),
        .is_pic = find_member (payload, "is_pic", BT_FIELD_CLASS_TYPE_INTEGER),
        .build_id = find_member (payload, "build_id", BT_FIELD_CLASS_TYPE_ARRAY),
      };
      layout->is_malformed =
          bt_stream_class_borrow_default_clock_class_const (stream_class) == NULL
          || (known_events[i].address != NULL && layout->address.index == ABSENT)
          || (layout->kind == CG_CTF_LOAD
              && (layout->size.index == ABSENT || layout->path.index == ABSENT))
          || (layout->kind == CG_CTF_BUILD_ID && layout->build_id.index == ABSENT);
    }
  return layout;
}

static const Layout *
get_layout (const bt_event_class *event_class)
{
  static GHashTable *layouts;
  Layout *layout;

  if (layouts == NULL)
    layouts = g_hash_table_new (NULL, NULL);
  layout = g_hash_table_lookup (layouts, event_class);
  if (layout == NULL)
    {
      layout = layout_new (event_class);
      bt_event_class_get_ref (event_class); /* so that no other class gets its address */
      g_hash_table_insert (layouts, (gpointer) event_class, layout);
    }
  return layout;
}

static const bt_field *
get_field (const bt_field *structure, Member member)
{
  return bt_field_structure_borrow_member_field_by_index_const (structure, member.index);
}

static guint64
get_number (const bt_field *structure, Member member, guint64 fallback)
{
  if (member.index == ABSENT)
    return fallback;
  return member.is_signed
             ? (guint64) bt_field_integer_signed_get_value (get_field (structure, member))
             : bt_field_integer_unsigned_get_value (get_field (structure, member));
}

static const char *
get_string (const bt_field *structure, Member member)
{
  return member.index != ABSENT ? bt_field_string_get_value (get_field (structure, member)) : NULL;
}

static char *
format_bytes (const bt_field *array)
{
  GString *hex = g_string_new (NULL);

  for (guint64 i = 0; i < bt_field_array_get_length (array); i++)
    g_string_append_printf (hex, "%02x",
                            (guint8) bt_field_integer_unsigned_get_value (
                                bt_field_array_borrow_element_field_by_index_const (array, i)));
  return g_string_free (hex, FALSE);
}

/* Unless it is that of the event before. */
static void
write_thread (const bt_event *event, const Layout *layout)
{
  static CgCtfRecord last = { CG_CTF_DONE };
  static char *last_name;
  const bt_field *context = bt_event_borrow_common_context_field_const (event);
  const char *name = get_string (context, layout->thread_name);
  CgCtfRecord record = {
    .kind = CG_CTF_THREAD,
    .lacks_thread = layout->thread.index == ABSENT,
    .process = get_number (context, layout->process, 0),
    .thread = get_number (context, layout->thread, 0),
  };

  if (g_strcmp0 (name, last_name) != 0)
    {
      g_free (last_name);
      last_name = g_strdup (name);
    }
  else if (record.kind == last.kind && record.lacks_thread == last.lacks_thread
           && record.process == last.process && record.thread == last.thread)
    return;
  cg_ctf_write_record (record, name);
  last = record;
}

static void
write_event (const bt_message *message, gint64 *time)
{
  const bt_event *event = bt_message_event_borrow_event_const (message);
  const Layout *layout = get_layout (bt_event_borrow_class_const (event));
  const bt_field *payload = bt_event_borrow_payload_field_const (event);
  CgCtfRecord record = { layout->kind };
  g_autofree char *build_id = NULL;

  if (!layout->matters)
    return;
  if (layout->is_malformed
      || bt_clock_snapshot_get_ns_from_origin (
             bt_message_event_borrow_default_clock_snapshot_const (message), &record.time)
             != BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
    {
      bt_current_thread_clear_error ();
      cg_ctf_write_record ((CgCtfRecord){ CG_CTF_MALFORMED }, NULL);
      return;
    }

  *time = record.time;
  record.address = get_number (payload, layout->address, 0);
  record.size = get_number (payload, layout->size, 0);
  record.is_fixed = get_number (payload, layout->is_pic, 1) == 0;
  if (layout->kind == CG_CTF_BUILD_ID)
    build_id = format_bytes (get_field (payload, layout->build_id));
  write_thread (event, layout);
  cg_ctf_write_record (record, build_id != NULL ? build_id : get_string (payload, layout->path));
}

static gboolean
is_in_slice (const bt_clock_snapshot *time)
{
  return bt_clock_snapshot_get_value (time) >= slice.from
         && bt_clock_snapshot_get_value (time) < slice.until;
}

/* An event without a clock cannot be used, and each slice may say so. */
static gboolean
is_event_in_slice (const bt_message *message)
{
  return slice.n_losses == NULL
         || bt_message_event_borrow_stream_class_default_clock_class_const (message) == NULL
         || is_in_slice (bt_message_event_borrow_default_clock_snapshot_const (message));
}

/* Neighbouring slices share packets, and the first packet of a slice repeats all losses before it.
 * So a loss counts only in the slice where the packet that tells of it starts. */
static void
note_loss (const bt_stream *stream)
{
  if (slice.n_losses == NULL)
    cg_ctf_write_record ((CgCtfRecord){ CG_CTF_DISCARDED }, NULL);
  else
    g_hash_table_insert (
        slice.n_losses, (gpointer) stream,
        GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (slice.n_losses, stream)) + 1));
}

static void
write_losses_before (const bt_message *packet_start)
{
  const bt_stream *stream = bt_packet_borrow_stream_const (
      bt_message_packet_beginning_borrow_packet_const (packet_start));
  guint n_losses = GPOINTER_TO_UINT (g_hash_table_lookup (slice.n_losses, stream));

  g_hash_table_remove (slice.n_losses, stream);
  if (bt_stream_class_packets_have_beginning_default_clock_snapshot (
          bt_stream_borrow_class_const (stream))
      && !is_in_slice (
          bt_message_packet_beginning_borrow_default_clock_snapshot_const (packet_start)))
    return;
  for (guint i = 0; i < n_losses; i++)
    cg_ctf_write_record ((CgCtfRecord){ CG_CTF_DISCARDED }, NULL);
}

gint64
cg_ctf_write_message (const bt_message *message)
{
  static gint64 time = G_MININT64;
  bt_message_type type = bt_message_get_type (message);

  if (type == BT_MESSAGE_TYPE_EVENT && is_event_in_slice (message))
    write_event (message, &time);
  else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS)
    note_loss (bt_message_discarded_events_borrow_stream_const (message));
  else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
    note_loss (bt_message_discarded_packets_borrow_stream_const (message));
  else if (type == BT_MESSAGE_TYPE_PACKET_BEGINNING && slice.n_losses != NULL)
    write_losses_before (message);
  return time;
}
