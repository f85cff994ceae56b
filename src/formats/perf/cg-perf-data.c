/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf.data, which the user's own perf turns into text: only it can unwind the stacks and find the
 * symbols of every version and architecture. */

#include "formats/common/cg-format.h"
#include "formats/perf/cg-perf-script.h"
#include "symbols/binaries/cg-elf-symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_MESSAGE_LENGTH 2048
/* Enough of a file's start to hold its size and events. */
#define N_COMPARED_BYTES 1024
/* For progress: perf takes far longer over a byte than reading it does. */
#define WORK_PER_BYTE 16

/* The file that perf is to read. */
typedef struct
{
  const char *path;
  int fd; /* which @path leads to, and perf must inherit; or -1 */
} Source;

/* How a run of perf ended. */
typedef struct
{
  gboolean is_successful;
  guint64 n_samples;
  CgPerfLosses losses;
  char *message; /* from its standard error, on one line */
} Outcome;

static void
outcome_clear (Outcome *outcome)
{
  g_clear_pointer (&outcome->message, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return cg_text_has_prefix (head, "PERFILE2") || cg_text_has_prefix (head, "2ELIFREP")
             ? CG_SNIFF_YES
             : CG_SNIFF_NO;
}

/* The first bytes of a regular file, or none. */
static CgText
read_start (const char *path, char *buffer, gsize size)
{
  int fd = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  gssize length = 0;

  if (fd >= 0)
    {
      length = read (fd, buffer, size);
      close (fd);
    }
  return (CgText){ buffer, MAX (length, 0) };
}

/* As `perf record --threads` writes it. */
static gboolean
sniff_folder (const char *path)
{
  g_autofree char *data = g_build_filename (path, "data", NULL);
  char buffer[8];

  return sniff (read_start (data, buffer, sizeof buffer), TRUE) == CG_SNIFF_YES;
}

/* Whether perf would find the input's bytes at its path. It needs to seek in them. */
static gboolean
is_plain_file (const CgReader *reader)
{
  char buffer[N_COMPARED_BYTES];
  CgText start;

  if (g_str_equal (reader->path, "-"))
    return FALSE;
  start = read_start (reader->path, buffer, sizeof buffer);
  return start.length == MIN (cg_input_available (reader->input), sizeof buffer)
         && memcmp (start.data, reader->input->pos, start.length) == 0;
}

/* Sets @fd as soon as there is a file to close. The file has no name, so that it goes away however
 * the process ends. */
static gboolean
copy_to_temporary_file (CgReader *reader, int *fd, GError **error)
{
  CgInput *input = reader->input;
  g_autofree char *path = NULL;
  g_autoptr (GOutputStream) stream = NULL;
  gboolean is_written;

  *fd = g_file_open_tmp ("callgrove-XXXXXX.perf.data", &path, error);
  is_written = *fd >= 0;
  if (is_written)
    {
      g_unlink (path);
      stream = g_unix_output_stream_new (*fd, FALSE);
    }
  for (; is_written && !cg_input_at_end (input); input->pos = input->end)
    is_written = g_output_stream_write_all (stream, input->pos, cg_input_available (input), NULL,
                                            reader->cancellable, error);
  if (!is_written)
    g_prefix_error (error, "%s: ", _ ("a temporary copy for perf could not be written"));
  return is_written && cg_input_check (input, error);
}

/* The end of what perf wrote to @fd, where the reason for a failure is. */
static char *
read_message (int fd)
{
  char buffer[MAX_MESSAGE_LENGTH];
  off_t size = lseek (fd, 0, SEEK_END);
  gssize length = pread (fd, buffer, sizeof buffer, MAX (size - (off_t) sizeof buffer, 0));
  GString *message = g_string_new (NULL);
  g_autofree char *text = g_utf8_make_valid (buffer, MAX (length, 0));

  for (const char *at = g_strstrip (text); *at != '\0'; at++)
    if (!g_ascii_isspace (*at) || !g_ascii_isspace (at[1]))
      g_string_append_c (message, g_ascii_iscntrl (*at) ? ' ' : *at);
  return g_string_free (message, FALSE);
}

static GSubprocess *
start_perf (Source source, const char *fields, int message_fd, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *program = g_find_program_in_path ("perf");
  /* perf then looks for every binary, its cache included, below a root that can hold none. */
  const char *no_files = cg_local_symbols_are_allowed () ? NULL : "--symfs=/dev/null";

  if (program == NULL)
    {
      cg_fail (
          error, CG_ERROR_FAILED,
          g_getenv ("FLATPAK_ID") != NULL ? _ (
              "reading perf.data needs the program “perf”, which the Flatpak sandbox hides even "
              "where it is installed; run “perf script” outside the sandbox and open the output")
                                          : _ ("reading perf.data needs the program “perf”, which "
                                               "was not found; install it, or "
                                               "run “perf script” where the file was recorded and "
                                               "open the output"));
      return NULL;
    }

  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  /* The user's settings change what perf prints: "call-graph.order" turns every stack over. */
  g_subprocess_launcher_setenv (launcher, "PERF_CONFIG", "/dev/null", TRUE);
  if (source.fd >= 0)
    g_subprocess_launcher_take_fd (launcher, fcntl (source.fd, F_DUPFD_CLOEXEC, 3), source.fd);
  g_subprocess_launcher_take_stderr_fd (launcher, fcntl (message_fd, F_DUPFD_CLOEXEC, 3));
  /* perf's own demangling drops the parameters, which would merge overloads. */
  return g_subprocess_launcher_spawn (launcher, error, program, "script", "-i", source.path,
                                      "--header", "--ns", "--no-demangle", "--show-lost-events",
                                      "--max-stack", "4096", "-F", fields, no_files, NULL);
}

static gboolean
read_output (CgReader *reader, GSubprocess *perf, guint64 work, Outcome *outcome, GError **error)
{
  g_autoptr (CgInput) output =
      cg_input_new (g_subprocess_get_stdout_pipe (perf), NULL, reader->cancellable);
  CgInput *file = reader->input;

  reader->input = output;
  outcome->n_samples = cg_perf_script_read (reader, work, &outcome->losses);
  reader->input = file;

  if (cg_input_check (output, error) && g_subprocess_wait (perf, reader->cancellable, error))
    {
      outcome->is_successful = g_subprocess_get_successful (perf);
      return TRUE;
    }
  g_subprocess_force_exit (perf);
  return FALSE;
}

/* FALSE if perf could not be run to its end. */
static gboolean
run_perf (CgReader *reader, Source source, const char *fields, guint64 work, Outcome *outcome,
          GError **error)
{
  /* Unlike a second pipe, a file cannot fill up and stall perf while its output is being read. */
  int message_fd = memfd_create ("perf-messages", MFD_CLOEXEC);
  g_autoptr (GSubprocess) perf = NULL;
  gboolean has_run;

  if (message_fd < 0)
    {
      cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
      return FALSE;
    }
  perf = start_perf (source, fields, message_fd, error);
  has_run = perf != NULL && read_output (reader, perf, work, outcome, error);
  outcome_clear (outcome);
  outcome->message = read_message (message_fd);
  close (message_fd);
  return has_run;
}

/* Adds perf's share to the work that the progress counts, and returns it. */
static guint64
announce_work (CgProgress *progress, const char *path)
{
  GStatBuf info;

  if (progress == NULL || progress->total == 0 || g_stat (path, &info) != 0)
    return 0;
  progress->total += (guint64) info.st_size * WORK_PER_BYTE;
  return (guint64) info.st_size * WORK_PER_BYTE;
}

/* perf refuses to print a field that was not recorded, and names it. */
static gboolean
drop_refused_field (GString *fields, const char *message)
{
  return (strstr (message, "do not have TIME attribute") != NULL
          && g_string_replace (fields, "time,", "", 1) > 0)
         || (strstr (message, "do not have PERIOD attribute") != NULL
             && g_string_replace (fields, "period,", "", 1) > 0);
}

/* Whether perf, though it succeeded, says that it left samples out. Its word on samples that were
 * lost in recording adds nothing once they have been counted. */
static gboolean
tells_of_missing_samples (const Outcome *outcome)
{
  static const char *const signs[] = {
    "unprocessable samples", "id not present", "invalid callchains", "AUX data", "unexpected end",
  };

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    if (strstr (outcome->message, signs[i]) != NULL)
      return TRUE;
  return !outcome->losses.has_lost && strstr (outcome->message, " lost ") != NULL;
}

static gboolean
read_source (CgReader *reader, Source source, GError **error)
{
  g_autoptr (GString) fields = g_string_new ("comm,pid,tid,time,period,event,ip,sym,symoff,dso");
  g_autofree char *records_path =
      reader->input != NULL ? g_strdup (source.path) : g_build_filename (source.path, "data", NULL);
  guint64 work = announce_work (reader->progress, source.path);
  g_auto (Outcome) outcome = { 0 };
  const char *reason;

  do
    if (!run_perf (reader, source, fields->str, work, &outcome, error))
      return FALSE;
  while (!outcome.is_successful && outcome.n_samples == 0
         && drop_refused_field (fields, outcome.message));

  cg_perf_losses_read_file (&outcome.losses, records_path, reader->cancellable);
  reason = outcome.message[0] != '\0' ? outcome.message : _ ("it gave no reason");
  if (!outcome.is_successful && outcome.n_samples == 0)
    {
      if (outcome.losses.is_cut)
        return cg_fail (error, CG_ERROR_FAILED,
                        _ ("the file is cut off, and perf could not read it: %s"), reason);
      return cg_fail (error, CG_ERROR_FAILED, _ ("perf could not read the file: %s"), reason);
    }

  cg_perf_losses_warn (&outcome.losses, reader);
  if (!outcome.is_successful)
    cg_reader_warn_of_loss (
        reader, 0, _ ("perf failed before the end of the file, so later samples are missing: %s"),
        reason);
  else if (tells_of_missing_samples (&outcome))
    cg_reader_warn_of_loss (reader, 0, _ ("perf says: %s"), outcome.message);
  else if (outcome.message[0] != '\0')
    cg_reader_warn (reader, _ ("perf says: %s"), outcome.message);
  return TRUE;
}

static gboolean
read_perf_data (CgReader *reader, GError **error)
{
  gboolean is_read = FALSE;
  int fd;

  if (reader->input == NULL || is_plain_file (reader))
    return read_source (reader, (Source){ reader->path, -1 }, error);

  if (copy_to_temporary_file (reader, &fd, error))
    {
      g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);

      is_read = read_source (reader, (Source){ path, fd }, error);
    }
  if (fd >= 0)
    close (fd);
  return is_read;
}

static const CgRecipe recipes[] = {
  { 20, N_ ("Processor time of any program, with perf"),
    "perf record --call-graph dwarf ./program" },
  { 0 },
};

const CgFormat cg_perf_data_format = {
  .name = "perf-data",
  .title = N_ ("perf.data"),
  .sniff = sniff,
  .sniff_folder = sniff_folder,
  .read = read_perf_data,
  .recipes = recipes,
};
