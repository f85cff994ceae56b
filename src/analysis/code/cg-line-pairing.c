/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-line-pairing.h"

#include "analysis/source/cg-source-check.h"
#include "analysis/source/cg-source-file.h"
#include "analysis/source/cg-text-diff.h"
#include "base/containers/cg-map.h"

/* What a pair of lines earns, and what it costs to assume an edit. One edit above the function is
 * cheap, since nearly every edit is such. One within it must be paid for by more than a single bare
 * line. */
#define SCORE_OF_PAIR 2
#define SCORE_OF_SAME_CALLEE 4
#define SCORE_OF_SAME_COST 3
#define COST_OF_EDIT_ABOVE 1
#define COST_OF_EDIT_WITHIN 3

/* The shifts that are tried are the commonest between lines of about the same rank. */
#define N_SHIFTS 16
#define RANK_WINDOW 32

typedef struct
{
  CgRowSet *lines;
  const CgIds *rows;
  CgFunctionId function;
  const char *files[2]; /* by side */
  CgIds sorted[2];      /* by side: positions in `rows`, in the order of their lines */
  CgMap newer_rows;     /* by line */
  CgNumbers shifts;
} Pairer;

static guint32
get_number (const Pairer *self, guint32 position)
{
  return self->lines->lines[self->rows->data[position]].line;
}

/* By text */

static guint32 *
pair_by_text (const Pairer *self, const CgCodeSearch *search, GCancellable *cancellable)
{
  const CgAggregateSide *sides = self->lines->aggregate->sides;
  g_auto (GStrv) newer_paths =
      cg_source_file_list (sides[CG_AFTER].profile, self->files[CG_AFTER], search);
  g_auto (GStrv) older_paths =
      cg_source_file_list (sides[CG_BEFORE].profile, self->files[CG_BEFORE], search);
  g_auto (CgSource) after = { CG_SOURCE_MISSING };
  g_auto (CgSource) before = { CG_SOURCE_MISSING };
  g_autofree guint32 *moved = NULL;
  guint32 *partners;

  /* Mostly both sides name the one file, and then it need not be read. */
  if (newer_paths[0] == NULL || older_paths[0] == NULL
      || (newer_paths[1] == NULL
          && g_strv_equal ((const char *const *) newer_paths, (const char *const *) older_paths)))
    return NULL;
  after = cg_source_check (self->lines, self->function, CG_AFTER, self->files[CG_AFTER], search,
                           cancellable);
  before = cg_source_check (self->lines, self->function, CG_BEFORE, self->files[CG_BEFORE], search,
                            cancellable);
  if (!cg_source_is_usable (&after) || !cg_source_is_usable (&before)
      || g_str_equal (after.text->path, before.text->path))
    return NULL;

  moved = cg_text_diff (before.text, after.text);
  partners = g_new0 (guint32, self->rows->len);
  for (gsize i = 0; i < self->rows->len; i++)
    {
      gint64 older = get_number (self, i) + before.shift;

      if (older > 0 && older <= before.text->n_lines && moved[older] > MAX (after.shift, 0))
        partners[i] = moved[older] - after.shift;
    }
  return partners;
}

/* Whether the file has stayed as it was */

static const char *
find_build_id (const CgAggregateSide *side_data, CgFunctionId function)
{
  const CgProfile *profile = side_data->profile;

  for (const CgFrame *frame = profile->frames.data;
       frame != NULL && frame < profile->frames.data + profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, frame)
      if (side_data->joined[symbol->function] == function && frame->mapping != CG_NONE)
        return cg_profile_string (profile, profile->mappings.data[frame->mapping].build_id);
  return NULL;
}

/* Collects the function and line of each place in a side's file that comes after @last_line. */
static CgMap
list_later_places (const Pairer *self, CgSide side, guint32 last_line)
{
  const CgAggregateSide *side_data = &self->lines->aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  CgMap places = { 0 };

  for (const CgSymbol *symbol = profile->symbols.data;
       symbol != NULL && symbol < profile->symbols.data + profile->symbols.len; symbol++)
    if (symbol->line > last_line && cg_profile_string (profile, symbol->file) == self->files[side])
      cg_map_set (&places, cg_pair (side_data->joined[symbol->function], symbol->line), TRUE);
  for (const CgLineCost *row = profile->line_costs.rows.data;
       row != NULL && row < profile->line_costs.rows.data + profile->line_costs.rows.len; row++)
    if (row->line > last_line && cg_profile_string (profile, row->file) == self->files[side])
      cg_map_set (&places, cg_pair (side_data->joined[row->function], row->line), TRUE);
  return places;
}

/* Two runs of one build can have their costs on different lines, and those must not pass for one.
 * An edit that moved this function's lines would have moved those of the functions below it too. */
static gboolean
is_file_unmoved (const Pairer *self)
{
  const CgAggregateSide *sides = self->lines->aggregate->sides;
  const char *build_id = find_build_id (&sides[CG_AFTER], self->function);
  guint32 last_line = MAX (get_number (self, cg_vec_last (&self->sorted[CG_AFTER])),
                           get_number (self, cg_vec_last (&self->sorted[CG_BEFORE])));
  g_auto (CgMap) newer = { 0 };
  g_auto (CgMap) older = { 0 };
  gsize n_common = 0;

  if (sides[CG_AFTER].profile == sides[CG_BEFORE].profile
      || (build_id != NULL
          && g_strcmp0 (build_id, find_build_id (&sides[CG_BEFORE], self->function)) == 0))
    return TRUE;
  newer = list_later_places (self, CG_AFTER, last_line);
  older = list_later_places (self, CG_BEFORE, last_line);
  for (gsize i = 0; older.slots != NULL && i <= older.mask; i++)
    n_common +=
        older.slots[i].value != CG_NONE && cg_map_get (&newer, older.slots[i].key) != CG_NONE;
  return n_common > 0 && n_common * 10 >= MIN (older.len, newer.len) * 9;
}

/* By shifts */

static void
choose_shifts (Pairer *self)
{
  const CgIds *older = &self->sorted[CG_BEFORE], *newer = &self->sorted[CG_AFTER];
  g_auto (CgMap) votes = { 0 };

  for (gsize i = 0; i < older->len; i++)
    {
      gsize middle = i * newer->len / older->len;

      for (gsize j = middle - MIN (middle, RANK_WINDOW); j < MIN (middle + RANK_WINDOW, newer->len);
           j++)
        {
          gint64 shift =
              (gint64) get_number (self, newer->data[j]) - get_number (self, older->data[i]);

          cg_map_set (&votes, shift, cg_map_intern (&votes, shift, 0) + 1);
        }
    }
  for (gint64 best = 0; self->shifts.len < N_SHIFTS;)
    {
      guint32 most = 0;

      cg_vec_push (&self->shifts, best);
      cg_map_remove (&votes, best);
      for (gsize i = 0; votes.slots != NULL && i <= votes.mask; i++)
        {
          gint64 shift = votes.slots[i].key;

          if (votes.slots[i].value != CG_NONE
              && (votes.slots[i].value > most
                  || (votes.slots[i].value == most && ABS (shift) < ABS (best))))
            {
              most = votes.slots[i].value;
              best = shift;
            }
        }
      if (most == 0)
        break;
    }
}

/* Returns SCORE_OF_SAME_CALLEE if the two rows share a callee, and what undoes the pair if both
 * call only different ones. */
static int
score_callees (CgRowSet *lines, guint32 older_row, guint32 newer_row)
{
  g_autoptr (CgRowSet) older =
      lines->flags[older_row] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (lines, older_row) : NULL;
  g_autoptr (CgRowSet) newer =
      lines->flags[newer_row] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (lines, newer_row) : NULL;
  gboolean older_calls = FALSE, newer_calls = FALSE;

  for (guint32 i = 0; newer != NULL && i < newer->n; i++)
    newer_calls |= newer->flags[i] & CG_ROW_AFTER;
  for (guint32 i = 0; older != NULL && i < older->n && newer_calls; i++)
    if (older->flags[i] & CG_ROW_BEFORE)
      {
        guint32 same = cg_row_set_find (newer, older->functions[i]);

        if (same != CG_NONE && (newer->flags[same] & CG_ROW_AFTER))
          return SCORE_OF_SAME_CALLEE;
        older_calls = TRUE;
      }
  return older_calls ? -SCORE_OF_PAIR : 0;
}

static int
score_pair (const Pairer *self, guint32 position, gint64 shift)
{
  guint32 older = self->rows->data[position];
  guint32 newer = cg_map_get (&self->newer_rows, get_number (self, position) + shift);
  gboolean has_same_cost = FALSE;

  if (newer == CG_NONE)
    return 0;
  for (guint metric = 0; metric < self->lines->aggregate->metrics.n_real; metric++)
    {
      gint64 cost = cg_row_set_get (self->lines, older, CG_INCLUSIVE, CG_BEFORE, metric);

      /* A single sample or block says little. */
      has_same_cost |=
          cost > 1 && cost == cg_row_set_get (self->lines, newer, CG_INCLUSIVE, CG_AFTER, metric);
    }
  return SCORE_OF_PAIR + score_callees (self->lines, older, newer)
         + (has_same_cost ? SCORE_OF_SAME_COST : 0);
}

static gsize
find_highest (const gint64 *scores, gsize n)
{
  gsize highest = 0;

  for (gsize i = 1; i < n; i++)
    if (scores[i] > scores[highest])
      highest = i;
  return highest;
}

/* How things stand after one line of the base, for each shift that it may have. */
typedef struct
{
  gint64 scores[N_SHIFTS];
  int gains[N_SHIFTS]; /* the part of the score that is from this line */
} Step;

/* The best shift for the line before the @index-th, given that of the line itself. Two lines that
 * both have a partner must keep their order. */
static gsize
choose_previous (const Pairer *self, const Step *step, gsize index, gsize shift)
{
  const guint32 *older = self->sorted[CG_BEFORE].data;
  gint64 distance = get_number (self, older[index]) - get_number (self, older[index - 1]);
  gint64 most = step->scores[shift];
  gsize best = shift;

  for (gsize other = 0; other < self->shifts.len; other++)
    if (step->scores[other] - COST_OF_EDIT_WITHIN > most
        && (step->gains[other] == 0
            || self->shifts.data[other] < distance + self->shifts.data[shift]))
      {
        best = other;
        most = step->scores[other] - COST_OF_EDIT_WITHIN;
      }
  return best;
}

/* Goes down the base's lines and keeps, for each shift, the best score of all ways that end with
 * it. Then it follows the best way back up. */
static guint32 *
pair_by_shifts (Pairer *self)
{
  const CgIds *older = &self->sorted[CG_BEFORE];
  g_autofree guint8 *previous = cg_bulk_new (guint8, older->len * N_SHIFTS);
  guint32 *partners = g_new0 (guint32, self->rows->len);
  Step step = { { 0 } };
  gint64 ceiling = (gint64) G_MAXUINT32 + 1;
  gsize choice;

  choose_shifts (self);
  for (gsize shift = 1; shift < self->shifts.len; shift++)
    step.scores[shift] = -COST_OF_EDIT_ABOVE;
  for (gsize i = 0; i < older->len; i++)
    {
      Step next = { { 0 } };

      for (gsize shift = 0; shift < self->shifts.len; shift++)
        {
          gsize from = previous[i * N_SHIFTS + shift] =
              i > 0 ? choose_previous (self, &step, i, shift) : shift;

          next.gains[shift] = score_pair (self, older->data[i], self->shifts.data[shift]);
          next.scores[shift] =
              step.scores[from] - (from != shift ? COST_OF_EDIT_WITHIN : 0) + next.gains[shift];
        }
      step = next;
    }

  choice = find_highest (step.scores, self->shifts.len);
  for (gsize i = older->len; i-- > 0; choice = previous[i * N_SHIFTS + choice])
    {
      gint64 partner = get_number (self, older->data[i]) + self->shifts.data[choice];

      /* Lines keep their order, so one that would overtake the next was removed. */
      if (partner > 0 && partner < ceiling)
        ceiling = partners[older->data[i]] = partner;
    }
  return partners;
}

static int
compare_positions (const void *a, const void *b, void *self)
{
  return CG_COMPARE (get_number (self, *(const guint32 *) a),
                     get_number (self, *(const guint32 *) b));
}

guint32 *
cg_line_pairing_find (CgRowSet *lines, const CgIds *rows, CgFunctionId function,
                      const CgCodeSearch *search, GCancellable *cancellable)
{
  Pairer self = { lines, rows, function };
  guint32 *partners = NULL;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      for (guint32 i = 0; i < rows->len; i++)
        if (lines->flags[rows->data[i]] & 1 << side)
          {
            cg_vec_push (&self.sorted[side], i);
            self.files[side] = cg_line_on_side (lines->lines[rows->data[i]], side).file;
            if (side == CG_AFTER)
              cg_map_set (&self.newer_rows, get_number (&self, i), rows->data[i]);
          }
      if (self.sorted[side].len > 1)
        qsort_r (self.sorted[side].data, self.sorted[side].len, sizeof (guint32), compare_positions,
                 &self);
    }
  if (self.sorted[CG_AFTER].len > 0 && self.sorted[CG_BEFORE].len > 0)
    {
      partners = search != NULL ? pair_by_text (&self, search, cancellable) : NULL;
      if (partners == NULL && !is_file_unmoved (&self))
        partners = pair_by_shifts (&self);
    }
  cg_vec_clear (&self.sorted[CG_AFTER]);
  cg_vec_clear (&self.sorted[CG_BEFORE]);
  cg_map_clear (&self.newer_rows);
  cg_vec_clear (&self.shifts);
  return partners;
}
