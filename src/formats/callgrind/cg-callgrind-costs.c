/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads cost lines, and adds them to the builder's line costs. */

#include "formats/callgrind/cg-callgrind-private.h"
#include "formats/common/cg-reader-names.h"

/* A function's first block appends its line costs without a look-up, which can leave duplicate
 * rows. This bounds their number. */
#define MAX_UNCHECKED_APPENDS 4096

void
cg_callgrind_skip_unreadable (CgCallgrind *self)
{
  cg_reader_skip (self->reader, _ ("a line that cannot be read was skipped"));
}

/* Few names belong to more than one function, so the first of each is found by its name alone. */
static CgFunctionId
find_function (CgCallgrind *self, CgCallgrindName wanted)
{
  const CgProfile *profile = self->builder->profile;
  gsize n_known = profile->functions.len;
  CgFunctionId *first, found;

  if (wanted.name == CG_NO_STRING)
    wanted.name = cg_builder_string (self->builder, "???", -1);
  cg_vec_extend (&self->first_functions, (gsize) wanted.name + 1, 0xff);
  first = &self->first_functions.data[wanted.name];

  if (*first == CG_NONE)
    *first = cg_builder_append_function (self->builder, wanted.name, wanted.module, wanted.file,
                                         wanted.file);
  found = profile->functions.data[*first].module == wanted.module
                  && profile->functions.data[*first].key == wanted.file
              ? *first
              : cg_builder_function (self->builder, wanted.name, wanted.module, wanted.file,
                                     wanted.file);
  /* A new function's name is mostly still in the processor's cache. */
  if (found == n_known)
    cg_reader_flag_stand_in (self->reader, found);
  return found;
}

/* Callgrind writes one block for each function, so its line costs are new and need no look-up.
 * Xdebug writes a block for each call, and the line costs of later blocks must be looked up, or
 * memory would grow with the number of calls. */
static void
enter_function (CgCallgrind *self)
{
  CgCallgrindName nameless = { CG_NO_STRING, self->module, self->file };
  CgTrackId *last_track;

  self->function = find_function (self, self->block.name != CG_NO_STRING ? self->block : nameless);
  cg_vec_extend (&self->last_tracks, (gsize) self->function + 1, 0xff);
  last_track = &self->last_tracks.data[self->function];
  self->n_unchecked_appends =
      *last_track == CG_NONE || *last_track < self->track ? MAX_UNCHECKED_APPENDS : 0;
  if (self->n_unchecked_appends > 0)
    *last_track = self->track;
  if (self->is_block_indexed)
    cg_vec_last (&self->block_functions) = self->function;
}

static guint32
find_line_cost (CgCallgrind *self, CgFunctionId callee, guint64 line)
{
  CgLineCost key = { self->function, callee, self->source, line <= G_MAXUINT32 ? line : 0,
                     self->track };
  guint32 hash = key.line + key.function * 61 + key.callee * 397 + key.file * 211;
  CgCallgrindRecentPlace *recent = &self->recent_places[hash % CG_CALLGRIND_N_RECENT_PLACES];

  if (recent->is_set && recent->place.function == key.function && recent->place.line == key.line
      && recent->place.callee == key.callee && recent->place.file == key.file
      && recent->place.track == key.track)
    return recent->row;

  *recent = (CgCallgrindRecentPlace){ .place = key, .is_set = TRUE };
  if (self->n_unchecked_appends == 0)
    return recent->row = cg_builder_line_cost (self->builder, &key);
  self->n_unchecked_appends--;
  return recent->row = cg_builder_append_line_cost (self->builder, &key);
}

void
cg_callgrind_flush_costs (CgCallgrind *self)
{
  guint32 row;

  if (!self->has_pending)
    return;
  row = find_line_cost (self, CG_NONE, self->pending_line);
  for (gsize i = 0; i < self->n_pending; i++)
    {
      CgCallgrindColumn *column = &self->columns.data[i];

      cg_builder_add_line_cost_value (self->builder, row, column->metric, column->pending);
      cg_builder_note_overflow (
          self->builder, __builtin_add_overflow (column->sum, column->pending, &column->sum));
      column->pending = 0;
    }
  self->n_pending = 0;
  self->has_pending = FALSE;
}

/* Fills the `value` of the first @n_costs columns. */
static inline gboolean
scan_costs (CgCallgrind *self, const char **at, gsize *n_costs)
{
  for (*n_costs = 0; **at != '\n' && *n_costs < self->columns.len; ++*n_costs)
    if (!cg_callgrind_scan_cost (at, &self->columns.data[*n_costs].value))
      return FALSE;
  return TRUE;
}

static inline gboolean
scan_cost_line (CgCallgrind *self, const char **at, guint64 *line, gsize *n_costs)
{
  *line = 0;
  for (gsize i = 0; i < self->n_positions; i++)
    {
      guint64 position = i == self->address_position ? self->address : self->line;

      if (!cg_callgrind_scan_position (at, &position))
        return FALSE;
      if (i == self->line_position)
        *line = position;
      else if (i == self->address_position)
        self->scanned_address = position;
    }
  return scan_costs (self, at, n_costs);
}

static inline void
add_own_cost (CgCallgrind *self, guint64 line, gsize n_costs)
{
  if (!self->has_pending || line != self->pending_line)
    {
      cg_callgrind_flush_costs (self);
      if (self->function == CG_NONE)
        enter_function (self);
      self->has_pending = TRUE;
      self->pending_line = line;
    }
  self->n_pending = MAX (self->n_pending, n_costs);
  for (gsize i = 0; i < n_costs; i++)
    {
      CgCallgrindColumn *column = &self->columns.data[i];

      if (G_UNLIKELY (__builtin_add_overflow (column->pending, column->value, &column->pending)))
        cg_builder_note_overflow (self->builder, TRUE);
    }
  self->line = line;
  self->address = self->scanned_address;
}

static void
add_call (CgCallgrind *self, guint64 line, gsize n_costs)
{
  CgCallgrindName callee = {
    self->callee.name,
    self->callee.module != CG_NONE ? self->callee.module : self->module,
    self->callee.file != CG_NONE ? self->callee.file : self->source,
  };
  guint32 row;

  if (self->function == CG_NONE)
    enter_function (self);
  row = find_line_cost (self, find_function (self, callee), line);
  cg_builder_add_line_cost_calls (self->builder, row, self->n_calls);
  for (gsize i = 0; i < n_costs; i++)
    cg_builder_add_line_cost_value (self->builder, row, self->columns.data[i].metric,
                                    self->columns.data[i].value);
}

static void
end_call (CgCallgrind *self, gboolean is_readable, guint64 line, gsize n_costs)
{
  if (is_readable && self->next == CG_NEXT_CALL)
    add_call (self, line, n_costs);
  /* Despite its manual, Callgrind does not make a call's line the base for the relative lines that
   * follow. */
  if (is_readable && self->producer != CG_PRODUCER_CALLGRIND)
    {
      self->line = line;
      self->address = self->scanned_address;
    }
  self->callee.module = self->callee.file = CG_NONE;
  self->next = CG_NEXT_OWN_COST;
}

/* The instructions of a basic block all ran equally often, so their lines differ only in the step.
 * This passes over those at @at that have a step of one digit, and then the @tail_length bytes that
 * end the line before. It adds the steps to *@address, and returns the number of lines. */
static inline guint64
count_repeats (const char *at, const char *end, gsize tail_length, guint64 *address)
{
  guint64 n_lines = 0;
  guint64 mask, tail, word;

  if (tail_length > sizeof word || end - at < (gssize) sizeof word)
    return 0;
  mask = GUINT64_TO_LE (G_MAXUINT64 >> 8 * (sizeof word - tail_length));
  memcpy (&tail, at - tail_length, sizeof tail);
  for (; end - at >= 2 + (gssize) sizeof word; at += 2 + tail_length, n_lines++)
    {
      guint step = (guint) (at[1] - '0');

      memcpy (&word, at + 2, sizeof word);
      if (((word ^ tail) & mask) != 0 || at[0] != '+' || step >= 10)
        break;
      *address += step;
    }
  return n_lines;
}

/* With --dump-instr=yes, nearly every line looks like "+3 * 12": another instruction of the same
 * source line. This fast path reads a run of those at @at. The cost of that source line must be
 * pending. */
static inline const char *
sum_same_line (CgCallgrind *self, const char *at, const char *end)
{
  char same_line = self->line == 0 ? '0' : '*';
  gint64 sum = self->columns.data[0].pending;
  guint64 address = self->address;
  guint64 n_lines = 0;

  for (; at < end && at[0] == '+' && (guint) (at[1] - '0') < 10; n_lines++)
    {
      const char *tail = at + 2 + ((guint) (at[2] - '0') < 10);
      const char *field = tail + 3;
      guint64 cost, n_repeats,
          steps = at[2] == ' ' ? at[1] - '0' : (at[1] - '0') * 10 + at[2] - '0';
      gint64 next_sum;

      if (tail[0] != ' ' || tail[1] != same_line || tail[2] != ' '
          || !cg_scan_decimal (&field, &cost) || *field++ != '\n')
        break;
      /* Only a short cost has repeats, so the product fits. */
      n_repeats = count_repeats (field, end, field - tail, &steps);
      if (__builtin_add_overflow (sum, cost * (1 + n_repeats), &next_sum))
        break;
      sum = next_sum;
      address += steps;
      n_lines += n_repeats;
      at = field + n_repeats * (2 + (field - tail));
    }
  self->columns.data[0].pending = sum;
  self->address = address;
  self->n_pending = 1;
  self->reader->input->line += n_lines;
  return at;
}

const char *
cg_callgrind_read_costs (CgCallgrind *self, const char *at, const char *end)
{
  CgInput *input = self->reader->input;
  gboolean has_instructions =
      self->n_positions == 2 && self->line_position == 1 && self->columns.len == 1;

  do
    {
      guint64 line;
      gsize n_costs = 0;
      gboolean is_readable = scan_cost_line (self, &at, &line, &n_costs);

      cg_input_prefetch (at);
      input->line++;
      if (G_UNLIKELY (!is_readable))
        cg_callgrind_skip_unreadable (self);
      if (G_UNLIKELY (self->next != CG_NEXT_OWN_COST))
        end_call (self, is_readable, line, n_costs);
      else if (is_readable)
        add_own_cost (self, line, n_costs);

      if (G_UNLIKELY (*at != '\n'))
        at = memchr (at, '\n', end - at);
      at++;
      if (has_instructions && self->has_pending && self->pending_line == self->line)
        at = sum_same_line (self, at, end);
    }
  while (at < end && cg_callgrind_starts_cost_line (*at));
  return at;
}

void
cg_callgrind_read_totals (CgCallgrind *self, CgText value)
{
  g_autofree char *line = g_strdup_printf ("%.*s\n", CG_TEXT_ARGS (value));
  const char *at = line;
  gsize n_costs;

  if (!scan_costs (self, &at, &n_costs))
    {
      cg_callgrind_skip_unreadable (self);
      return;
    }
  for (gsize i = 0; i < n_costs; i++)
    {
      CgCallgrindColumn *column = &self->columns.data[i];

      cg_builder_note_overflow (
          self->builder,
          __builtin_add_overflow (column->declared, column->value, &column->declared));
    }
  self->has_totals = TRUE;
}

void
cg_callgrind_check_totals (CgCallgrind *self)
{
  const CgProfile *profile = self->builder->profile;

  for (gsize i = 0; i < self->columns.len && self->has_totals; i++)
    {
      const CgCallgrindColumn *column = &self->columns.data[i];
      guint part = profile->tracks.data[self->track].part;
      const char *event = profile->metrics.data[column->metric].name;

      if (column->sum == column->declared)
        continue;
      if (column->sum < column->declared)
        cg_reader_warn_of_loss (self->reader, 0,
                                _ ("costs were lost: those of part %u add up to %lld %s, but its "
                                   "“totals:” line says %lld"),
                                part, (long long) column->sum, event, (long long) column->declared);
      else
        cg_reader_warn (
            self->reader,
            _ ("the costs of part %u add up to %lld %s, but its “totals:” line says %lld"), part,
            (long long) column->sum, event, (long long) column->declared);
      return;
    }
}
