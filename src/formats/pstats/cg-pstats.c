/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Python's cProfile dumps: a dictionary from each function to its figures and its callers. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-sampled.h"
#include "formats/pstats/cg-marshal.h"

#include <math.h>

typedef struct
{
  CgReader *reader;
  CgMarshal marshal;
  CgTrackId track;
  guint metric;
  gsize n_callers_left; /* Entries can share one dictionary of callers, so a file could ask for the
                           square of its size. */
  gboolean has_bare_counts;
} Pstats;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  const guint8 *bytes = (const guint8 *) head.data;

  /* A dictionary that is empty, or whose first key is a tuple of three. */
  if ((bytes[0] & 0x7f) == '{'
      && ((bytes[0] != '{' && bytes[1] == '0' && head.length == 2)
          || ((bytes[1] & 0x7f) == ')' && bytes[2] == 3)
          || ((bytes[1] & 0x7f) == '(' && head.length > 6
              && memcmp (bytes + 2, "\3\0\0\0", 4) == 0)))
    return CG_SNIFF_YES;
  return CG_SNIFF_NO;
}

static gboolean
is_tuple (const CgMarshalObject *object, guint32 n_items)
{
  return object->type == CG_MARSHAL_TUPLE && object->n_items == n_items;
}

/* Reads a count, or with a @factor of 10^9 a time in seconds. The module "profile" subtracts its
 * own overhead, so a time can fall just below 0. */
static gboolean
get_number (const CgMarshalObject *object, double factor, gint64 *number)
{
  double value = round (object->number * factor);

  if (object->type != CG_MARSHAL_NUMBER || !(fabs (value) < 0x1p63))
    return FALSE;
  *number = MAX ((gint64) value, 0);
  return TRUE;
}

static gboolean
get_item_number (const Pstats *self, const CgMarshalObject *tuple, guint32 index, double factor,
                 gint64 *number)
{
  return get_number (cg_marshal_get_item (&self->marshal, tuple, index), factor, number);
}

/* A key is the file, the first line and the name. The line is part of the identity, since names
 * such as "__init__" repeat within a file. */
static gboolean
get_place (Pstats *self, const CgMarshalObject *key, CgLineCost *place)
{
  CgBuilder *builder = self->reader->builder;
  const CgMarshalObject *file, *name;
  g_autofree char *identity = NULL;
  const char *path;
  gint64 line;

  if (!is_tuple (key, 3) || !get_item_number (self, key, 1, 1, &line))
    return FALSE;
  file = cg_marshal_get_item (&self->marshal, key, 0);
  name = cg_marshal_get_item (&self->marshal, key, 2);
  if (file->type != CG_MARSHAL_STRING
      || (name->type != CG_MARSHAL_STRING && name->type != CG_MARSHAL_CODE))
    return FALSE;
  path = cg_profile_string (builder->profile, file->string) ?: "~";
  identity = g_strdup_printf ("%s:%" G_GINT64_FORMAT, path, line);
  *place = (CgLineCost){ .callee = CG_NONE,
                         .file = g_str_equal (path, "~") ? CG_NO_STRING : file->string,
                         .line = cg_sampled_line (line),
                         .track = self->track };
  place->function = cg_builder_function (
      builder,
      name->type == CG_MARSHAL_CODE ? cg_builder_string (builder, "<script>", -1) : name->string,
      CG_NO_STRING, cg_builder_string (builder, identity, -1), place->file);
  return TRUE;
}

/* cProfile gives a caller all calls, primitive calls, self time and inclusive time. The module
 * "profile" gives only the calls, so the callee's time is divided by those. */
static gboolean
read_caller (Pstats *self, const CgMarshalObject *key, const CgMarshalObject *figures,
             const CgFunctionTotal *callee)
{
  CgBuilder *builder = self->reader->builder;
  gint64 calls, inclusive = 0;
  CgLineCost call;
  guint32 row;

  if (!get_place (self, key, &call))
    return FALSE;
  if (get_number (figures, 1, &calls))
    {
      self->has_bare_counts = TRUE;
      if (callee->calls > 0)
        inclusive = (__int128) callee->inclusive * MIN (calls, callee->calls) / callee->calls;
    }
  else if (!is_tuple (figures, 4) || !get_item_number (self, figures, 0, 1, &calls)
           || !get_item_number (self, figures, 3, 1e9, &inclusive))
    return FALSE;
  call.callee = callee->function;
  row = cg_builder_line_cost (builder, &call);
  cg_builder_add_line_cost_calls (builder, row, calls);
  cg_builder_add_line_cost_value (builder, row, self->metric, inclusive);
  return TRUE;
}

/* The figures are primitive calls, all calls, self time, inclusive time and the callers. */
static gboolean
read_function (Pstats *self, const CgMarshalObject *key, const CgMarshalObject *figures)
{
  CgBuilder *builder = self->reader->builder;
  CgFunctionTotal total = { .track = self->track, .metric = self->metric };
  const CgMarshalObject *callers;
  gboolean is_sound = TRUE;
  CgLineCost place;
  gint64 own;

  if (!is_tuple (figures, 5) || !get_item_number (self, figures, 1, 1, &total.calls)
      || !get_item_number (self, figures, 2, 1e9, &own)
      || !get_item_number (self, figures, 3, 1e9, &total.inclusive)
      || !get_place (self, key, &place))
    return FALSE;
  total.function = place.function;
  cg_builder_append_function_total (builder, total);
  cg_builder_add_line_cost_value (builder, cg_builder_line_cost (builder, &place), self->metric,
                                  own);

  callers = cg_marshal_get_item (&self->marshal, figures, 4);
  if (callers->type != CG_MARSHAL_DICTIONARY || callers->n_items > self->n_callers_left)
    return FALSE;
  self->n_callers_left -= callers->n_items;
  for (guint32 i = 0; i + 1 < callers->n_items; i += 2)
    is_sound &= read_caller (self, cg_marshal_get_item (&self->marshal, callers, i),
                             cg_marshal_get_item (&self->marshal, callers, i + 1), &total);
  return is_sound;
}

static gboolean
read_dump (Pstats *self, GError **error)
{
  CgReader *reader = self->reader;
  const CgMarshalObject *functions;

  if (!cg_marshal_read (&self->marshal, reader->input, cg_builder_get_strings (reader->builder),
                        error))
    return FALSE;
  functions = &self->marshal.objects.data[0];
  if (self->marshal.is_cut && functions->n_items < 2)
    return cg_input_fail (reader->input, error,
                          _ ("the file is cut off, and too little of it is left to show anything"));
  self->n_callers_left = self->marshal.items.len;
  for (guint32 i = 0; i + 1 < functions->n_items && !cg_is_cancelled_at (reader->cancellable, i);
       i += 2)
    if (!read_function (self, cg_marshal_get_item (&self->marshal, functions, i),
                        cg_marshal_get_item (&self->marshal, functions, i + 1)))
      cg_reader_skip (reader, _ ("a malformed record was skipped"));
  if (self->marshal.is_cut)
    cg_reader_warn_of_cut (reader);
  else if (!cg_input_at_end (reader->input))
    return cg_input_fail (
        reader->input, error,
        _ ("a second recording starts here; open the files that were joined one by one"));
  if (self->has_bare_counts)
    cg_reader_warn (reader, _ ("the module “profile” does not time each caller, so their costs are "
                               "estimates; use cProfile"));
  return TRUE;
}

static gboolean
read_pstats (CgReader *reader, GError **error)
{
  Pstats self = { reader, .track = cg_builder_only_track (reader->builder),
                  .metric = cg_builder_standard_metric (reader->builder, CG_ROLE_DURATION) };
  gboolean is_read = read_dump (&self, error);

  cg_builder_set_evidence (reader->builder, CG_EVIDENCE_CALL_GRAPH);
  cg_builder_set_caveat (reader->builder, _ ("cProfile puts a function’s time on its first line, "
                                             "and slows down short functions most."));
  cg_marshal_clear (&self.marshal);
  return is_read;
}

static const CgRecipe recipes[] = {
  { 85, N_ ("Python, with cProfile"), "python3 -m cProfile -o script.prof script.py" },
  { 0 },
};

const CgFormat cg_pstats_format = {
  .name = "pstats",
  .title = N_ ("Python cProfile"),
  .sniff = sniff,
  .read = read_pstats,
  .recipes = recipes,
};
