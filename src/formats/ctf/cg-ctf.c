/* SPDX-License-Identifier: GPL-3.0-or-later */

/* LTTng-UST function traces: a folder of CTF, which callgrove-ctf-decoder reads for us. */
#include "base/io/cg-subprocess.h"
#include "formats/common/cg-format.h"
#include "formats/ctf/cg-ctf-calls.h"
#include "formats/ctf/cg-ctf-index.h"
#include "formats/ctf/cg-ctf-slices.h"
#include "formats/ctf/cg-ctf-trim.h"

#ifdef CG_CTF_DECODER

/* One thread merges what the decoders write, and keeps up with about this many. */
#define MAX_DECODERS 16

/* A program that runs from the build folder uses the decoder there. */
static const char *
find_decoder (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *build_folder = realpath (CG_BUILD_FOLDER, NULL);
  gboolean is_uninstalled = program != NULL && build_folder != NULL
                            && g_str_has_prefix (program, build_folder)
                            && program[strlen (build_folder)] == G_DIR_SEPARATOR;

  return is_uninstalled ? CG_UNINSTALLED_CTF_DECODER : CG_CTF_DECODER;
}

static GSubprocess *
start_decoder (const CgCtfTraces *traces, const CgCtfSlices *slices, guint share, guint n_shares,
               GError **error)
{
  g_autoptr (GPtrArray) argv = g_ptr_array_new_null_terminated (8, g_free, TRUE);

  g_ptr_array_add (argv, g_strdup (find_decoder ()));
  g_ptr_array_add (argv, g_strdup (slices->folder != NULL ? "slices" : "streams"));
  g_ptr_array_add (argv, g_strdup_printf ("%" G_GUINT64_FORMAT, traces->n_bytes));
  g_ptr_array_add (argv, g_strdup_printf ("%u", share));
  g_ptr_array_add (argv, g_strdup_printf ("%u", n_shares));
  g_ptr_array_extend (argv, traces->paths, cg_copy_string, NULL);
  if (slices->folder != NULL)
    g_ptr_array_add (argv, g_strdup (slices->folder));
  for (gsize i = 0; i < slices->edges.len; i++)
    g_ptr_array_add (argv, g_strdup_printf ("%" G_GUINT64_FORMAT, slices->edges.data[i]));
  return g_subprocess_newv ((const char *const *) argv->pdata,
                            G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE
                                | CG_SUBPROCESS_WITHOUT_FORK,
                            error);
}

static void
end_decoder (gpointer decoder)
{
  g_subprocess_force_exit (decoder);
  g_subprocess_wait (decoder, NULL, NULL);
  g_object_unref (decoder);
}

/* The library takes nearly all of the time, and uses one core. So several decoders share the slices
 * of a trace, or else its streams, of which LTTng writes one for each processor. */
static gboolean
decode (CgReader *reader, const CgCtfTraces *traces, GError **error)
{
  guint n_cores = MIN (cg_count_cores (), MAX_DECODERS);
  g_auto (CgCtfSlices) slices = cg_ctf_slices_plan (traces, n_cores, reader->cancellable);
  guint n_shares =
      CLAMP (slices.folder != NULL ? slices.edges.len + 1 : traces->n_streams, 1, n_cores);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_input_free);
  g_autoptr (GPtrArray) decoders = g_ptr_array_new_with_free_func (end_decoder);

  for (guint share = 0; share < n_shares; share++)
    {
      GSubprocess *decoder = start_decoder (traces, &slices, share, n_shares, error);

      if (decoder == NULL)
        return FALSE;
      g_ptr_array_add (decoders, decoder);
      g_ptr_array_add (
          inputs, cg_input_new (g_subprocess_get_stdout_pipe (decoder), NULL, reader->cancellable));
    }
  if (reader->progress != NULL && reader->progress->total == 0)
    reader->progress->total = traces->n_bytes;
  return cg_ctf_read_calls (reader, inputs, traces, error);
}

#else

static gboolean
decode (CgReader *reader, const CgCtfTraces *traces, GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED,
                  _ ("this is a CTF trace, but this copy of Callgrove was built without "
                     "libbabeltrace2, which reads them"));
}

#endif

static gboolean
read_folder (CgReader *reader, GError **error)
{
  g_auto (CgCtfTraces) traces = { NULL };
  g_auto (CgCtfTraces) trimmed = { NULL };

  if (reader->input != NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("this is only one file of a CTF trace; open the folder that holds it"));

  traces = cg_ctf_folder_find_traces (reader->path, reader->cancellable);
  if (g_cancellable_set_error_if_cancelled (reader->cancellable, error))
    return FALSE;
  if (traces.paths->len == 0)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("this folder holds no trace; open one of the files in it instead"));
  for (guint i = 0; i < traces.paths->len; i++)
    if (cg_ctf_index_shows_cut (traces.paths->pdata[i]))
      cg_reader_warn_of_cut (reader);
  if (decode (reader, &traces, error))
    return TRUE;

  /* Babeltrace finds a cut before it hands over any event, so nothing is counted twice. */
  if (reader->builder->profile->frames.len > 0 || g_cancellable_is_cancelled (reader->cancellable)
      || !cg_ctf_trim (&trimmed, &traces, reader->cancellable))
    return FALSE;
  g_clear_error (error);
  cg_reader_warn_of_cut (reader);
  if (decode (reader, &trimmed, error))
    return TRUE;
  g_prefix_error (error, "%s: ", _ ("a stream is cut off, and what comes before is not enough"));
  return FALSE;
}

/* The metadata or a stream, only to say what to open instead. */
static CgSniff
sniff_part (CgText head, gboolean is_whole)
{
  gboolean is_stream = cg_text_has_prefix (head, "\xc1\x1f\xfc\xc1")
                       || cg_text_has_prefix (head, "\xc1\xfc\x1f\xc1");

  return is_stream || cg_ctf_is_metadata (head) ? CG_SNIFF_YES : CG_SNIFF_NO;
}

static guint64
measure_folder (const char *path, GCancellable *cancellable)
{
  g_auto (CgCtfTraces) traces = cg_ctf_folder_find_traces (path, cancellable);

  return traces.n_bytes;
}

const CgFormat cg_ctf_format = {
  .name = "ctf",
  .title = N_ ("LTTng Trace"),
  .sniff = sniff_part,
  .sniff_folder = cg_ctf_folder_may_hold_trace,
  .read = read_folder,
  .measure_folder = measure_folder,
};
