/* SPDX-License-Identifier: GPL-3.0-or-later */

/* callgrove-ctf-decoder streams BYTES SHARE SHARES TRACE...
 * callgrove-ctf-decoder slices BYTES SHARE SHARES TRACE STAND-IN EDGE...
 *
 * Decodes CTF traces, BYTES large in all, for the reader. Either their streams or the slices of
 * cg-ctf-slices.h are dealt out to SHARES such processes, and this one has number SHARE.
 *
 * libbabeltrace2 aborts, crashes or spins on some damaged traces, cannot be interrupted while it
 * opens one, and is not safe for two loads at once. So it runs here, in a process of its own. */
#include "cg-ctf-decoder-events.h"
#include "cg-ctf-decoder-slice.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

/* The CPU time that may pass with no progress: a start, and more for a trace with no index. */
#define PATIENCE_SECONDS 3
#define BYTES_PER_SECOND (20 << 20)
#define MAX_MEMORY ((rlim_t) 2 << 30)
#define BATCHES_PER_REPORT 256
/* A slice's records wait in the buffer while the reader is still at the slices before it. Only what
 * is used of it takes memory. */
#define SLICE_BUFFER_SIZE (128 << 20)
#define STREAM_BUFFER_SIZE (64 << 10)

typedef struct
{
  const bt_component_class_source *source_class;
  const bt_component_class_filter *muxer_class;
  gboolean has_slices;
  bt_graph *graph;
  const bt_component_filter *muxer;
  guint64 share;
  guint64 n_shares;
  guint64 n_streams; /* of all shares */
  guint64 n_own_streams;
  guint64 n_bytes;
  gint64 start; /* of all streams; after `end` if that is unknown */
  gint64 end;
  guint64 n_batches;
} Decoder;

G_NORETURN static void
end_with (CgCtfKind kind, const char *text)
{
  cg_ctf_write_record ((CgCtfRecord){ kind }, text);
  _exit (fflush (stdout) == 0 && kind == CG_CTF_DONE ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Every status of the library is 0 for success. The first cause is the most specific. */
static void
check (int status)
{
  const bt_error *error;

  if (status == 0)
    return;
  error = bt_current_thread_take_error ();
  end_with (CG_CTF_FAILED,
            error != NULL && bt_error_get_cause_count (error) > 0
                ? bt_error_cause_get_message (bt_error_borrow_cause_by_index (error, 0))
                : "?");
}

/* When the timer runs out, its signal ends the process. */
static void
renew_patience (const Decoder *self)
{
  struct itimerval timer = { .it_value.tv_sec =
                                 PATIENCE_SECONDS + self->n_bytes / BYTES_PER_SECOND };

  setitimer (ITIMER_PROF, &timer, NULL);
}

static void
confine (void)
{
  prctl (PR_SET_DUMPABLE, 0); /* a damaged trace is no reason for a core dump */
#ifndef CG_SANITIZED
  /* The library believes the length of any array. */
  setrlimit (RLIMIT_DATA, &(struct rlimit){ MAX_MEMORY, MAX_MEMORY });
#endif
}

static const bt_plugin *
find_plugin (const char *name)
{
  const bt_plugin *plugin = NULL;
  bt_plugin_find_status status =
      bt_plugin_find (name, BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);

  if (status == BT_PLUGIN_FIND_STATUS_NOT_FOUND)
    end_with (CG_CTF_NO_PLUGIN, name);
  check (status);
  return plugin;
}

static const bt_value *
get_entry (const bt_value *map, const char *key)
{
  return map != NULL && bt_value_is_map (map) ? bt_value_map_borrow_entry_value_const (map, key)
                                              : NULL;
}

static const bt_value *
get_element (const bt_value *array, guint64 i)
{
  return array != NULL && bt_value_is_array (array) && i < bt_value_array_get_length (array)
             ? bt_value_array_borrow_element_by_index_const (array, i)
             : NULL;
}

/* NULL if the library has no answer. */
static const bt_value *
ask (const bt_component_class_source *source_class, const char *question, const bt_value *params)
{
  bt_query_executor *query = bt_query_executor_create (
      bt_component_class_source_as_component_class_const (source_class), question, params);
  const bt_value *answer = NULL;

  check (query == NULL);
  if (bt_query_executor_query (query, &answer) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK)
    bt_current_thread_clear_error ();
  bt_query_executor_put_ref (query);
  return answer;
}

/* The streams' times serve only to tell the progress, so a trace may well lack them. */
static void
note_range (Decoder *self, const bt_value *params)
{
  const bt_value *traces = ask (self->source_class, "babeltrace.trace-infos", params);
  const bt_value *streams = get_entry (get_element (traces, 0), "stream-infos");

  for (guint64 i = 0; get_element (streams, i) != NULL; i++)
    {
      const bt_value *range = get_entry (get_element (streams, i), "range-ns");
      const bt_value *start = get_entry (range, "begin");
      const bt_value *end = get_entry (range, "end");

      if (start != NULL && end != NULL)
        {
          self->start = MIN (self->start, bt_value_integer_signed_get (start));
          self->end = MAX (self->end, bt_value_integer_signed_get (end));
        }
    }
  bt_value_put_ref (traces);
}

/* The snapshots and rotated chunks of one session are folders of one trace, and have one name. */
static char *
name_trace (const bt_component_class_source *source_class, const char *folder)
{
  bt_value *params = bt_value_map_create ();
  const bt_value *answer, *group;
  char *name;

  check (params == NULL);
  check (bt_value_map_insert_string_entry (params, "input", folder));
  check (bt_value_map_insert_string_entry (params, "type", "directory"));
  answer = ask (source_class, "babeltrace.support-info", params);
  group = get_entry (answer, "group");
  name =
      g_strdup (group != NULL && bt_value_is_string (group) ? bt_value_string_get (group) : folder);
  bt_value_put_ref (answer);
  bt_value_put_ref (params);
  return name;
}

/* A thread's events are spread over one stream for each CPU, so all go through the muxer. */
static void
add_trace (Decoder *self, const GPtrArray *folders)
{
  const bt_component_source *source = NULL;
  bt_value *params = bt_value_map_create ();
  bt_value *inputs = NULL;

  renew_patience (self);
  check (params == NULL);
  check (bt_value_map_insert_empty_array_entry (params, "inputs", &inputs));
  for (guint i = 0; i < folders->len; i++)
    check (bt_value_array_append_string_element (inputs, folders->pdata[i]));
  check (bt_graph_add_source_component (self->graph, self->source_class, folders->pdata[0], params,
                                        BT_LOGGING_LEVEL_NONE, &source));
  if (!self->has_slices)
    note_range (self, params);
  bt_value_put_ref (params);

  for (guint64 i = 0; i < bt_component_source_get_output_port_count (source); i++)
    if (self->has_slices || self->n_streams++ % self->n_shares == self->share)
      check (bt_graph_connect_ports (
          self->graph, bt_component_source_borrow_output_port_by_index_const (source, i),
          bt_component_filter_borrow_input_port_by_index_const (self->muxer, self->n_own_streams++),
          NULL));
}

/* Only a source that has all folders of a trace drops the packets that two of them share. */
static void
add_traces (Decoder *self, char **folders)
{
  g_autoptr (GPtrArray) traces =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (; *folders != NULL; folders++)
    {
      g_autofree char *name = NULL;
      GPtrArray *trace;

      renew_patience (self);
      name = name_trace (self->source_class, *folders);
      trace = g_hash_table_lookup (by_name, name);
      if (trace == NULL)
        {
          trace = g_ptr_array_new ();
          g_ptr_array_add (traces, trace);
          g_hash_table_insert (by_name, g_steal_pointer (&name), trace);
        }
      g_ptr_array_add (trace, *folders);
    }
  for (guint i = 0; i < traces->len; i++)
    add_trace (self, traces->pdata[i]);
}

static void
report_progress (const Decoder *self, gint64 time)
{
  guint64 length = (guint64) self->end - (guint64) self->start;

  renew_patience (self);
  if (time > self->start && time <= self->end)
    cg_ctf_write_record (
        (CgCtfRecord){ CG_CTF_PROGRESS, .size = ((guint64) time - (guint64) self->start)
                                                / (length / CG_CTF_PROGRESS_STEPS + 1) },
        NULL);
}

static bt_graph_simple_sink_component_consume_func_status
consume (bt_message_iterator *iterator, void *data)
{
  Decoder *self = data;
  bt_message_array_const messages;
  uint64_t n_messages;
  bt_message_iterator_next_status status =
      bt_message_iterator_next (iterator, &messages, &n_messages);
  gint64 time = G_MININT64;

  if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
  check (status);
  for (guint64 i = 0; i < n_messages; i++)
    {
      time = cg_ctf_write_message (messages[i]);
      bt_message_put_ref (messages[i]);
    }
  if (++self->n_batches % BATCHES_PER_REPORT == 0)
    report_progress (self, time);
  return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

/* It is flushed, so that the reader has it even if the library then crashes on such a trace. */
static void
report_old_library (void)
{
  g_autofree char *version = g_strdup_printf ("%u.%u.%u", bt_version_get_major (),
                                              bt_version_get_minor (), bt_version_get_patch ());

  cg_ctf_write_record ((CgCtfRecord){ CG_CTF_ONLY_VERSION_1 }, version);
  check (fflush (stdout));
}

static void
decode (Decoder *self, char **folders)
{
  const bt_component_sink *sink = NULL;

  self->graph = bt_graph_create (MIN (bt_get_maximal_mip_version (), 1));
  self->n_own_streams = 0;
  check (self->graph == NULL);
  check (bt_graph_add_filter_component (self->graph, self->muxer_class, "muxer", NULL,
                                        BT_LOGGING_LEVEL_NONE, &self->muxer));
  add_traces (self, folders);
  check (
      bt_graph_add_simple_sink_component (self->graph, "sink", NULL, consume, NULL, self, &sink));
  check (bt_graph_connect_ports (
      self->graph, bt_component_filter_borrow_output_port_by_index_const (self->muxer, 0),
      bt_component_sink_borrow_input_port_by_index_const (sink, 0), NULL));
  check (bt_graph_run (self->graph));
}

/* The reader takes its input in whole chunks, so what it must see at once needs a chunk after it.
 */
static void
write_padding (void)
{
  for (gsize size = 0; size < CG_CTF_PADDING_SIZE; size += sizeof (CgCtfRecord))
    cg_ctf_write_record ((CgCtfRecord){ CG_CTF_PROGRESS }, NULL);
}

static void
decode_slices (Decoder *self, const char *trace, char *stand_in, char **edges)
{
  guint64 n_slices = g_strv_length (edges) + 1;

  for (guint64 slice = self->share; slice < n_slices; slice += self->n_shares)
    {
      guint64 from = slice > 0 ? g_ascii_strtoull (edges[slice - 1], NULL, 10) : 0;
      guint64 until =
          edges[slice] != NULL ? g_ascii_strtoull (edges[slice], NULL, 10) : G_MAXUINT64;

      /* This tells the reader to turn to the other decoders meanwhile. */
      cg_ctf_write_record ((CgCtfRecord){ CG_CTF_SLICE, .size = slice }, NULL);
      write_padding ();
      check (fflush (stdout));
      g_clear_pointer (&self->graph, bt_graph_put_ref);
      renew_patience (self);
      if (!cg_ctf_show_slice (trace, stand_in, from, until))
        end_with (CG_CTF_FAILED, g_strerror (errno));
      cg_ctf_limit_to_slice (from, until);
      decode (self, (char *[]){ stand_in, NULL });
      cg_ctf_write_record (
          (CgCtfRecord){ CG_CTF_PROGRESS, .size = (slice + 1) * CG_CTF_PROGRESS_STEPS / n_slices },
          NULL);
    }
}

static gboolean
read_arguments (Decoder *self, int argc, char **argv)
{
  self->has_slices = argc > 6 && g_str_equal (argv[1], "slices");
  return (self->has_slices || (argc > 5 && g_str_equal (argv[1], "streams")))
         && g_ascii_string_to_unsigned (argv[2], 10, 0, G_MAXUINT64, &self->n_bytes, NULL)
         && g_ascii_string_to_unsigned (argv[3], 10, 0, G_MAXUINT, &self->share, NULL)
         && g_ascii_string_to_unsigned (argv[4], 10, 1, G_MAXUINT, &self->n_shares, NULL);
}

int
main (int argc, char **argv)
{
  static char buffer[SLICE_BUFFER_SIZE];
  Decoder self = { .start = G_MAXINT64, .end = G_MININT64 };

  if (!read_arguments (&self, argc, argv))
    {
      g_printerr ("This program is a part of Callgrove, which runs it when it needs to.\n");
      return 2;
    }
  confine ();
  setvbuf (stdout, buffer, _IOFBF, self.has_slices ? SLICE_BUFFER_SIZE : STREAM_BUFFER_SIZE);
  g_setenv ("LIBBABELTRACE2_DISABLE_PYTHON_PLUGINS", "1", TRUE);

  self.source_class =
      bt_plugin_borrow_source_component_class_by_name_const (find_plugin ("ctf"), "fs");
  self.muxer_class =
      bt_plugin_borrow_filter_component_class_by_name_const (find_plugin ("utils"), "muxer");
  check (self.source_class == NULL || self.muxer_class == NULL);
  /* CTF 2 is read only under version 1 of the message protocol, which came with Babeltrace 2.1. */
  if (bt_get_maximal_mip_version () < 1)
    report_old_library ();
  if (self.has_slices)
    decode_slices (&self, argv[5], argv[6], argv + 7);
  else
    decode (&self, argv + 5);
  end_with (CG_CTF_DONE, NULL);
}
