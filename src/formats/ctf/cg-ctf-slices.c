/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-slices.h"

#include "base/io/cg-leftovers.h"
#include "formats/ctf/cg-ctf-packets.h"
#include "formats/ctf/cg-ctf-records.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each slice costs the start of a decoding. A decoder holds one slice and its records in memory. */
#define LEAST_SLICE_SIZE (1 << 20)
#define USUAL_SLICE_SIZE (48 << 20)
#define GREATEST_SLICE_SIZE (256 << 20)
/* The edges are passed on a command line. */
#define MAX_SLICES 20000

/* What a look at all streams of a trace has found. */
typedef struct
{
  GPtrArray *names;
  GArray *packets; /* of all streams */
  guint64 size;
  guint64 overlap; /* about how much two slices share, which is a packet of each stream */
} Survey;

static void
survey_clear (Survey *survey)
{
  g_ptr_array_unref (survey->names);
  g_array_unref (survey->packets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Survey, survey_clear)

/* Returns FALSE if the stream cannot be sliced. */
static gboolean
survey_stream (Survey *survey, const char *path, guint64 size)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  guint64 end = 0, largest = 0, start = 0;
  g_autoptr (GArray) packets = fd >= 0 ? cg_ctf_list_packets (fd, size, &end) : NULL;

  if (fd >= 0)
    close (fd);
  if (packets == NULL || end < size)
    return FALSE;
  for (guint i = 0; i < packets->len; i++)
    {
      const CgCtfPacket *packet = &g_array_index (packets, CgCtfPacket, i);

      if (packet->start < start)
        return FALSE;
      start = packet->start;
      largest = MAX (largest, packet->content_size);
    }
  g_array_append_vals (survey->packets, packets->data, packets->len);
  survey->size += size;
  survey->overlap += largest;
  return TRUE;
}

/* Babeltrace takes every file for a stream, unless it is hidden, empty or the metadata. */
static gboolean
survey_trace (Survey *survey, const char *folder, GCancellable *cancellable)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf info;

      if (g_stat (path, &info) != 0 || !S_ISREG (info.st_mode) || info.st_size == 0
          || name[0] == '.' || g_str_equal (name, "metadata"))
        continue;
      if (survey->names->len == CG_CTF_MAX_SLICED_STREAMS
          || g_cancellable_is_cancelled (cancellable)
          || !survey_stream (survey, path, info.st_size))
        return FALSE;
      g_ptr_array_add (survey->names, g_strdup (name));
    }
  return TRUE;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (((const CgCtfPacket *) a)->start, ((const CgCtfPacket *) b)->start);
}

/* The slices are equally large, and each decoder gets as many as the others. */
static void
choose_edges (CgCtfSlices *slices, Survey *survey, guint n_decoders)
{
  guint64 n_rounds = survey->size / n_decoders / USUAL_SLICE_SIZE + 1;
  guint64 n_slices =
      MIN (n_rounds * n_decoders, survey->size / MAX (survey->overlap, LEAST_SLICE_SIZE));
  guint64 n_passed = 0;

  if (n_slices < 2 || n_slices > MAX_SLICES || survey->size / n_slices > GREATEST_SLICE_SIZE)
    return;
  g_array_sort (survey->packets, compare_starts);
  for (guint i = 0; i < survey->packets->len && slices->edges.len + 1 < n_slices; i++)
    {
      const CgCtfPacket *packet = &g_array_index (survey->packets, CgCtfPacket, i);

      /* No slice may be empty, so an edge never comes between packets that start together. */
      if (n_passed >= survey->size / n_slices * (slices->edges.len + 1)
          && packet->start > packet[-1].start)
        cg_vec_push (&slices->edges, packet->start);
      n_passed += packet->size;
    }
}

static gboolean
add_link (const CgCtfSlices *slices, const char *name, const char *target)
{
  g_autofree char *path = g_build_filename (slices->folder, name, NULL);

  return symlink (target, path) == 0;
}

static gboolean
make_stand_in (CgCtfSlices *slices, const char *folder, const GPtrArray *names)
{
  g_autofree char *metadata = g_build_filename (folder, "metadata", NULL);

  slices->folder = cg_leftover_make_folder ();
  if (slices->folder == NULL || !add_link (slices, "metadata", metadata))
    return FALSE;
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *target =
          g_strdup_printf (CG_CTF_DESCRIPTORS "%u", CG_CTF_FIRST_DESCRIPTOR + i);

      if (!add_link (slices, names->pdata[i], target))
        return FALSE;
    }
  return TRUE;
}

/* A slice is a file in memory, which a limit on the size of files applies to. */
static gboolean
can_hold_slices (void)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY
         && g_file_test (CG_CTF_DESCRIPTORS, G_FILE_TEST_IS_DIR);
}

CgCtfSlices
cg_ctf_slices_plan (const CgCtfTraces *traces, guint n_decoders, GCancellable *cancellable)
{
  g_auto (Survey) survey = { g_ptr_array_new_with_free_func (g_free),
                             g_array_new (FALSE, FALSE, sizeof (CgCtfPacket)) };
  CgCtfSlices slices = { NULL };

  /* Several traces may have different clocks, or share packets. */
  if (n_decoders > 1 && can_hold_slices () && traces->paths->len == 1
      && survey_trace (&survey, traces->paths->pdata[0], cancellable))
    choose_edges (&slices, &survey, n_decoders);
  if (slices.edges.len > 0 && !make_stand_in (&slices, traces->paths->pdata[0], survey.names))
    cg_ctf_slices_clear (&slices);
  return slices;
}

void
cg_ctf_slices_clear (CgCtfSlices *slices)
{
  g_clear_pointer (&slices->folder, cg_leftover_remove);
  cg_vec_clear (&slices->edges);
}
