/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-lines.h"

#include "analysis/code/cg-line-pairing.h"
#include "analysis/code/cg-place-costs.h"
#include "base/cg-text.h"
#include "base/containers/cg-map.h"
#include "model/cg-units.h"

/* A function's lines come from only a few files, so moved files are found by a linear search.
 * With more files than this, the search is skipped. */
#define MAX_MOVED_FILES 1000

typedef struct
{
  CgAggregate *aggregate;
  CgFunctionId function;
  CgStrings files;             /* the paths of both sides */
  CG_VEC (const char *) paths; /* the same, as the profiles hold them */
  gsize n_newer_files;
  CgMap file_numbers;
  CgMap address_numbers;
  CgMap moves; /* the newer line for a line of the base, or 0 if it has none; by file number and
                  line */
  CgMap lone_numbers;
  CgIds row_files; /* the file number of each row */
  CgPlaceCosts *costs;
} Lines;

/* Returns the newer profile's path for a file of the base, so that lines still match after a
 * folder has moved. That is the one file of the function with the same base name. If there is
 * none, or there are several, it returns @path. */
static const char *
follow_move (const Lines *self, const char *path)
{
  const char *moved = NULL;

  for (CgStringId id = 1;
       id < self->n_newer_files && self->n_newer_files <= MAX_MOVED_FILES && path != NULL; id++)
    {
      const char *newer = self->paths.data[id];

      if (!g_str_equal (cg_path_get_base (newer), cg_path_get_base (path)))
        continue;
      if (moved != NULL)
        return path;
      moved = newer;
    }
  return moved ?: path;
}

/* The file's number among those of both sides. */
static CgStringId
intern_file (Lines *self, CgSide side, CgStringId file)
{
  guint32 id = cg_map_get (&self->file_numbers, cg_pair (side, file));

  if (id == CG_NONE)
    {
      const char *path = cg_profile_string (self->aggregate->sides[side].profile, file);

      path = side == CG_BEFORE ? follow_move (self, path) : path;
      id = cg_strings_intern (&self->files, path, -1);
      cg_vec_extend (&self->paths, id + 1, 0);
      self->paths.data[id] = path;
      self->n_newer_files = side == CG_AFTER ? self->paths.len : self->n_newer_files;
      cg_map_set (&self->file_numbers, cg_pair (side, file), id);
    }
  return id;
}

static guint32
get_row (Lines *self, guint64 key, CgStringId file_number, CgLine line, CgSide side)
{
  guint32 row = cg_place_costs_get_row (self->costs, key, line, side);

  if (row == self->row_files.len)
    cg_vec_push (&self->row_files, file_number);
  return row;
}

/* Keys that no file has are for addresses, and for lines of the base that must join no newer line.
 */
static guint32
get_line (Lines *self, CgSide side, CgStringId file, guint32 number)
{
  CgStringId id = intern_file (self, side, file);
  guint64 key = cg_pair (id, number);
  guint32 partner = side == CG_BEFORE ? cg_map_get (&self->moves, key) : CG_NONE;

  if (partner == 0)
    key = cg_pair (CG_NONE - 1, cg_map_intern (&self->lone_numbers, key, self->lone_numbers.len));
  else if (partner != CG_NONE)
    key = cg_pair (id, partner);
  return get_row (
      self, key, id,
      (CgLine){ cg_profile_string (self->aggregate->sides[side].profile, file), number }, side);
}

/* A function that stands for all unnamed code of a module has no lines, and is split by address. */
static guint32
get_frame_row (gpointer data, CgSide side, const CgFrame *frame, const CgSymbol *symbol)
{
  Lines *self = data;
  guint32 number;

  if (symbol->line > 0 || frame->address == 0
      || !(cg_aggregate_get_function (self->aggregate, self->function)->flags
           & CG_FUNCTION_CATCH_ALL))
    return get_line (self, side, symbol->file, symbol->line);
  number = cg_map_intern (&self->address_numbers, frame->address, self->address_numbers.len);
  return get_row (self, cg_pair (CG_NONE, number), CG_NO_STRING,
                  (CgLine){ .address = frame->address }, side);
}

static guint32
get_graph_row (gpointer self, CgSide side, const CgLineCost *line, gsize index)
{
  return get_line (self, side, line->file, line->line);
}

static CgRowSet *
sum_lines (Lines *self, GCancellable *cancellable)
{
  CgAggregate *aggregate = self->aggregate;

  self->costs = cg_place_costs_new (aggregate, self->function, cancellable);
  self->row_files.len = 0;
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (aggregate->sides[side].profile->evidence == CG_EVIDENCE_CALL_GRAPH)
      cg_place_costs_add_graph (self->costs, side, &aggregate->graphs[side]->lines, get_graph_row,
                                self);
    else
      cg_place_costs_add_stacks (self->costs, side, get_frame_row, self);
  return cg_place_costs_finish (self->costs);
}

/* @rows are joined by line number. Returns whether some line of the base belongs elsewhere. */
static gboolean
find_moves (Lines *self, CgRowSet *rows, const CgCodeSearch *search, GCancellable *cancellable)
{
  for (CgStringId file = 1; file < self->n_newer_files && file <= MAX_MOVED_FILES; file++)
    {
      g_auto (CgIds) in_file = { 0 };
      g_autofree guint32 *partners = NULL;

      for (guint32 row = 0; row < self->row_files.len; row++)
        if (self->row_files.data[row] == file && rows->lines[row].line > 0)
          cg_vec_push (&in_file, row);
      partners = cg_line_pairing_find (rows, &in_file, self->function, search, cancellable);
      for (gsize i = 0; i < in_file.len && partners != NULL; i++)
        if ((rows->flags[in_file.data[i]] & CG_ROW_BEFORE)
            && partners[i] != rows->lines[in_file.data[i]].line)
          cg_map_set (&self->moves, cg_pair (file, rows->lines[in_file.data[i]].line), partners[i]);
    }
  return self->moves.len > 0;
}

CgRowSet *
cg_lines_new (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search,
              GCancellable *cancellable)
{
  Lines self = { aggregate, function };
  CgRowSet *rows;

  cg_strings_init (&self.files);
  rows = sum_lines (&self, cancellable);
  if (cg_aggregate_is_comparison (aggregate) && !g_cancellable_is_cancelled (cancellable)
      && find_moves (&self, rows, search, cancellable))
    {
      cg_row_set_unref (rows);
      rows = sum_lines (&self, cancellable);
    }

  cg_strings_clear (&self.files);
  cg_vec_clear (&self.paths);
  cg_vec_clear (&self.row_files);
  cg_map_clear (&self.file_numbers);
  cg_map_clear (&self.address_numbers);
  cg_map_clear (&self.moves);
  cg_map_clear (&self.lone_numbers);
  return rows;
}

void
cg_lines_add_texts (CgRowSet *lines, CgFunctionId function, const CgCodeSearch *search,
                    CgSourceFunc visit, gpointer data)
{
  g_autofree guint8 *is_done = cg_bulk_new0 (guint8, lines->n);

  lines->texts = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_set_size (lines->texts, lines->n);
  for (guint32 first = 0; first < lines->n; first++)
    {
      const char *file = lines->lines[first].file;
      CgSide side = cg_row_set_get_side (lines, first);
      g_auto (CgSource) source = { CG_SOURCE_MISSING };

      if (is_done[first] || file == NULL)
        continue;
      source = cg_source_check (lines, function, side, file, search, NULL);
      visit (file, &source, data);
      for (guint32 row = first; row < lines->n; row++)
        if (lines->lines[row].file == file && cg_row_set_get_side (lines, row) == side)
          {
            lines->texts->pdata[row] =
                g_strdup (cg_source_get_line (&source, lines->lines[row].line));
            is_done[row] = TRUE;
          }
    }
}

guint32
cg_lines_find_hottest (CgRowSet *lines, CgSide side, guint metric)
{
  const gint64 *costs = cg_row_set_get_column (lines, CG_INCLUSIVE, side, metric);
  guint32 hottest = CG_NONE;

  for (guint32 row = 0; row < lines->n; row++)
    if (lines->lines[row].file != NULL && lines->lines[row].line > 0
        && (side == CG_NET || (lines->flags[row] & 1 << side))
        && (hottest == CG_NONE || cg_magnitude (costs[row]) > cg_magnitude (costs[hottest])))
      hottest = row;
  return hottest;
}
