/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-annotation.h"

#include "analysis/code/cg-details.h"
#include "analysis/code/cg-source-file.h"
#include "base/cg-escape.h"
#include "model/cg-units.h"

/* A file with more lines than this is shown only around the lines that have a cost. */
#define MAX_WHOLE_FILE 1500
#define CONTEXT 40
#define INLINED_CONTEXT 2
#define MAX_LINE_LENGTH 400

static int
compare_lines (const void *a, const void *b, void *data)
{
  const CgAnnotation *self = data;
  CgLine first = self->lines->lines[*(const guint32 *) a];
  CgLine second = self->lines->lines[*(const guint32 *) b];

  return CG_COMPARE (!g_str_equal (first.file, self->file), !g_str_equal (second.file, self->file)) ?: strcmp (first.file, second.file) ?: CG_COMPARE (first.line, second.line);
}

static int
compare_calls (const void *a, const void *b)
{
  return CG_COMPARE (cg_magnitude (((const CgEntry *) b)->cost),
                     cg_magnitude (((const CgEntry *) a)->cost));
}

static void
add_calls (CgAnnotation *self, guint32 row)
{
  g_autoptr (CgRowSet) callees = cg_row_set_expand (self->lines, row);
  gsize line = self->entries.len - 1;

  for (guint32 i = 0; i < callees->n; i++)
    if (callees->flags[i] & CG_ROW_AFTER)
      cg_vec_push (
          &self->entries,
          (CgEntry){ CG_ENTRY_CALL,
                     .cost = cg_row_set_get (callees, i, CG_INCLUSIVE, CG_AFTER, self->metric),
                     .callee = callees->functions[i],
                     .calls = cg_row_set_get (callees, i, CG_CALLS, CG_AFTER, 0) });
  self->entries.data[line].n_below = self->entries.len - line - 1;
  qsort (self->entries.data + line + 1, self->entries.data[line].n_below, sizeof (CgEntry),
         compare_calls);
}

static void
add_line (CgAnnotation *self, GStrv text, guint32 n_lines, guint32 number)
{
  const char *line = text != NULL && number <= n_lines ? text[number - 1] : "";
  g_autofree char *start =
      g_utf8_substring (line, 0, MIN (g_utf8_strlen (line, -1), MAX_LINE_LENGTH));
  g_autoptr (GString) shown = g_string_new (NULL);

  /* One entry must stay one line of text, whatever the file holds. */
  cg_escape_controls (shown, start);
  g_string_replace (shown, "␉", "\t", 0);
  g_string_replace (shown, "\u2029", " ", 0);
  cg_vec_push (&self->entries,
               (CgEntry){ CG_ENTRY_LINE, g_strdup (shown->str), number, .callee = CG_NONE });
}

/* @rows are the lines of one file, in order. Returns their cost. */
static gint64
add_file (CgAnnotation *self, const guint32 *rows, gsize n_rows, GStrv text, guint32 context)
{
  guint32 n_lines = text != NULL ? g_strv_length (text) : 0;
  guint32 hottest = cg_lines_find_hottest (self->lines, self->metric);
  guint64 next = 1;
  guint64 sum = 0;

  for (gsize i = 0; i < n_rows; i++)
    {
      guint32 number = self->lines->lines[rows[i]].line;
      guint64 until =
          MIN ((guint64) number + context,
               i + 1 < n_rows ? MIN (self->lines->lines[rows[i + 1]].line - 1, n_lines) : n_lines);
      guint64 from = number <= n_lines ? MAX (next, number - MIN (number, context)) : number;

      if (from > next && text != NULL && (i > 0 || context > INLINED_CONTEXT))
        cg_vec_push (&self->entries, (CgEntry){ CG_ENTRY_GAP, .callee = CG_NONE });
      for (next = from; next < number; next++)
        add_line (self, text, n_lines, next);
      add_line (self, text, n_lines, next++);
      cg_vec_last (&self->entries).cost =
          cg_row_set_get (self->lines, rows[i], CG_INCLUSIVE, CG_AFTER, self->metric);
      sum += cg_vec_last (&self->entries).cost;
      if (rows[i] == hottest)
        self->hottest = self->entries.len - 1;
      if (self->lines->flags[rows[i]] & CG_ROW_HAS_CHILDREN)
        add_calls (self, rows[i]);
      for (; next <= until; next++)
        add_line (self, text, n_lines, next);
    }
  return sum;
}

static void
add_section (CgAnnotation *self, const guint32 *rows, gsize n_rows, const char *const *folders)
{
  const CgProfile *profile = self->lines->aggregate->sides[0].profile;
  const char *file = self->lines->lines[rows[0]].file;
  g_autofree char *path = cg_source_file_find (profile, file, folders);
  gboolean is_newer = FALSE;
  g_auto (GStrv) text = path != NULL ? cg_source_file_read (profile, path, &is_newer) : NULL;
  gsize heading = self->entries.len;
  gint64 cost;

  if (g_str_equal (file, self->file))
    {
      self->path = text != NULL ? g_steal_pointer (&path) : NULL;
      self->is_newer = is_newer;
      cost = add_file (self, rows, n_rows, text,
                       text != NULL && g_strv_length (text) <= MAX_WHOLE_FILE ? MAX_WHOLE_FILE
                                                                              : CONTEXT);
    }
  else
    {
      cg_vec_push (&self->entries,
                   (CgEntry){ CG_ENTRY_SECTION, cg_escape_controls_dup (file), .callee = CG_NONE });
      cost = add_file (self, rows, n_rows, text, INLINED_CONTEXT);
      self->entries.data[heading].cost = cost;
      self->entries.data[heading].n_below = self->entries.len - heading - 1;
    }
  self->total = (guint64) self->total + cg_magnitude (cost);
}

CgAnnotation *
cg_annotation_new (CgRowSet *lines, CgFunctionId function, guint metric, const char *const *folders)
{
  CgAnnotation *self = g_new0 (CgAnnotation, 1);
  const char *own_file = cg_aggregate_get_function (lines->aggregate, function)->file;
  guint32 hottest = cg_lines_find_hottest (lines, metric);
  g_auto (CgIds) rows = { 0 };

  *self = (CgAnnotation){ cg_row_set_ref (lines), metric, .hottest = CG_NONE };
  if (hottest == CG_NONE)
    return self;
  self->file = lines->lines[hottest].file;
  for (guint32 row = 0; row < lines->n; row++)
    if (lines->lines[row].file != NULL && lines->lines[row].line > 0
        && (lines->flags[row] & CG_ROW_AFTER))
      {
        cg_vec_push (&rows, row);
        if (g_strcmp0 (lines->lines[row].file, own_file) == 0)
          self->file = own_file;
      }

  if (rows.len > 1)
    qsort_r (rows.data, rows.len, sizeof *rows.data, compare_lines, self);
  for (gsize first = 0, end = 1; first < rows.len; end++)
    if (end == rows.len
        || !g_str_equal (lines->lines[rows.data[end]].file, lines->lines[rows.data[first]].file))
      {
        add_section (self, rows.data + first, end - first, folders);
        first = end;
      }
  return self;
}

void
cg_annotation_free (CgAnnotation *self)
{
  for (gsize i = 0; i < self->entries.len; i++)
    g_free (self->entries.data[i].text);
  cg_vec_clear (&self->entries);
  cg_row_set_unref (self->lines);
  g_free (self->path);
  g_free (self);
}
