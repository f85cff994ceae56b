/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/allocators/cg-heap-dump.h"

#include "formats/common/cg-reader-names.h"

#include <math.h>

CgText
cg_heap_dump_get_first_line (CgText head)
{
  CgText line;

  head = cg_text_strip (head);
  return cg_text_next_line (&head, &line) && memchr (line.data, '\r', line.length) == NULL
             ? line
             : cg_text_of ("");
}

gboolean
cg_heap_dump_next_line (CgHeapDump *self, CgText *line)
{
  CgInput *input = self->stacks.reader->input;

  while (cg_input_next_line (input, line))
    {
      *line = cg_text_strip (*line);
      if (cg_text_equal (*line, "MAPPED_LIBRARIES:"))
        {
          self->has_maps = TRUE;
          cg_address_stacks_read_maps (&self->stacks);
          return FALSE;
        }
      /* Half a line would give a stack that lacks its callers. */
      if (line->length > 0 && !input->line_is_unterminated)
        return TRUE;
    }
  return FALSE;
}

static void
advance (CgText *text, const char *at)
{
  *text = cg_text_strip (cg_text_between (at, text->data + text->length));
}

static gboolean
take_mark (CgText *text, char mark)
{
  if (text->length == 0 || text->data[0] != mark)
    return FALSE;
  advance (text, text->data + 1);
  return TRUE;
}

static gboolean
take_number (CgText *text, guint64 *number)
{
  const char *at = text->data;

  if (text->length == 0 || !cg_scan_decimal (&at, number))
    return FALSE;
  advance (text, at);
  return TRUE;
}

gboolean
cg_heap_dump_scan_figures (CgText *text, guint64 *figures)
{
  *text = cg_text_strip (*text);
  return take_number (text, &figures[0]) && take_mark (text, ':') && take_number (text, &figures[1])
         && take_mark (text, '[') && take_number (text, &figures[2]) && take_mark (text, ':')
         && take_number (text, &figures[3]) && take_mark (text, ']');
}

/* A block of this mean size is sampled with a chance of 1 − e^(−size / interval). The results are
 * rounded down, as pprof does. */
static void
append_unsampled (CgHeapDump *self, guint64 n_blocks, guint64 n_bytes)
{
  double factor = 1;

  if (self->sampling_interval > 1 && n_blocks > 0 && n_bytes > 0)
    factor = 1 / (1 - exp (-((double) n_bytes / n_blocks) / self->sampling_interval));
  for (guint i = 0; i < 2; i++)
    {
      guint64 figure = i == 0 ? n_blocks : n_bytes;
      gboolean fits = figure * factor < 0x1p63;

      cg_builder_note_overflow (self->stacks.reader->builder, !fits);
      cg_vec_push (&self->figures, !fits         ? 0
                                   : factor == 1 ? (gint64) figure
                                                 : (gint64) (figure * factor));
    }
}

void
cg_heap_dump_add_stack (CgHeapDump *self, CgText text, const guint64 *figures)
{
  gsize n_before = self->stacks.addresses.len;
  gboolean is_sound = take_mark (&text, '@');
  const char *at = text.data, *end = text.data + text.length;

  while (is_sound && at < end)
    {
      guint64 address = 0;

      at += at[0] == '0' && at[1] == 'x' ? 2 : 0;
      is_sound = cg_scan_hex (&at, &address);
      /* Each is a return address, which may already belong to the next line or function. */
      cg_vec_push (&self->stacks.addresses, address - 1);
      while (at < end && g_ascii_isspace (*at))
        at++;
    }
  if (!is_sound)
    {
      self->stacks.addresses.len = n_before;
      cg_reader_skip (self->stacks.reader, _ ("a malformed record was skipped"));
      return;
    }
  cg_address_stacks_end (&self->stacks);
  append_unsampled (self, figures[0], figures[1]);
  append_unsampled (self, figures[2], figures[3]);
}

static gboolean
has_allocated_figures (const CgHeapDump *self, gboolean may_repeat_figures)
{
  gboolean has_any = FALSE, has_own = FALSE;

  for (gsize i = 0; i < self->figures.len; i++)
    if (i % CG_N_HEAP_FIGURES >= 2)
      {
        has_any |= self->figures.data[i] != 0;
        has_own |= self->figures.data[i] != self->figures.data[i - 2];
      }
  return has_any && (has_own || !may_repeat_figures);
}

void
cg_heap_dump_finish (CgHeapDump *self, gboolean may_repeat_figures)
{
  static const char *const names[] = { "inuse_objects", "inuse_space", "alloc_objects",
                                       "alloc_space" };
  CgReader *reader = self->stacks.reader;
  guint n_figures = has_allocated_figures (self, may_repeat_figures) ? CG_N_HEAP_FIGURES : 2;
  g_autofree CgStackId *stacks = cg_address_stacks_build (&self->stacks);
  g_autofree char *interval =
      self->sampling_interval > 1 ? g_format_size (self->sampling_interval) : NULL;

  /* Bytes come before blocks, which makes the bytes in use the default. */
  for (guint i = 0; i < n_figures; i++)
    {
      guint figure = i ^ 1;
      guint metric = cg_reader_pprof_metric (reader, names[figure],
                                             figure % 2 == 1 ? CG_UNIT_BYTES : CG_UNIT_COUNT);

      for (gsize stack = 0; stack < self->stacks.ends.len; stack++)
        cg_builder_add_cost (reader->builder, stacks[stack], metric,
                             self->figures.data[stack * CG_N_HEAP_FIGURES + figure]);
    }
  cg_builder_set_ending (reader->builder, CG_ENDING_NONE);
  cg_builder_add_fact (reader->builder, _ ("Sampling period"), interval);
  if (!self->has_maps && self->stacks.names.len == 0)
    cg_reader_warn_of_cut (reader);
}

void
cg_heap_dump_clear (CgHeapDump *self)
{
  cg_address_stacks_clear (&self->stacks);
  cg_vec_clear (&self->figures);
}

/* A series */

/* What the dumps of one process have in common, or NULL if the path is not that of a numbered dump.
 * jemalloc writes "PREFIX.PID.3.i3.heap", and gperftools "PREFIX.0003.heap". */
static char *
dup_stem (const char *path)
{
  static GRegex *pattern;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (
        &pattern,
        g_regex_new ("^(.*\\.\\d+)\\.\\d+\\.(?:f|[imu]\\d+)\\.heap$|^(.*)\\.\\d{4,}\\.heap$",
                     G_REGEX_RAW, 0, NULL));
  return g_regex_match (pattern, path, 0, NULL)
             ? g_regex_replace (pattern, path, -1, 0, "\\1\\2", 0, NULL)
             : NULL;
}

static gboolean
has_stem (const char *path, const char *stem)
{
  g_autofree char *own = g_str_has_prefix (path, stem) ? dup_stem (path) : NULL;

  return g_strcmp0 (own, stem) == 0;
}

/* From the thousandth dump on, gperftools' names look like "PROGRAM.PID.heap". They are taken for
 * dumps only beside an earlier one, whose number begins with a zero. */
static gboolean
is_surely_a_dump (const char *path, const char *stem)
{
  const char *number = path + strlen (stem) + strlen (".");
  g_autofree char *first = g_strconcat (stem, ".0001.heap", NULL);
  g_autofree char *last = g_strconcat (stem, ".0999.heap", NULL);

  return *number == '0' || !g_str_equal (number + strspn (number, G_CSET_DIGITS), ".heap")
         || g_file_test (first, G_FILE_TEST_EXISTS) || g_file_test (last, G_FILE_TEST_EXISTS);
}

gboolean
cg_heap_dump_are_series (const char *const *paths)
{
  g_autofree char *stem = dup_stem (paths[0]);
  gboolean is_sure = FALSE;

  for (; stem != NULL && *paths != NULL; paths++)
    {
      if (!has_stem (*paths, stem))
        return FALSE;
      is_sure = is_sure || is_surely_a_dump (*paths, stem);
    }
  return is_sure;
}

GStrv
cg_heap_dump_find_siblings (const char *path)
{
  const char *own_name = cg_path_get_base (path);
  g_autoptr (GStrvBuilder) siblings = g_strv_builder_new ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *stem = dup_stem (own_name);
  g_autoptr (GDir) entries = stem != NULL ? g_dir_open (folder, 0, NULL) : NULL;

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (!g_str_equal (name, own_name) && has_stem (name, stem))
      {
        g_autofree char *sibling = g_strdup_printf ("%.*s%s", (int) (own_name - path), path, name);

        if (cg_heap_dump_are_series ((const char *[]){ path, sibling, NULL }))
          g_strv_builder_add (siblings, sibling);
      }
  return g_strv_builder_end (siblings);
}
