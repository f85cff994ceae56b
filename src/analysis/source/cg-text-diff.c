/* SPDX-License-Identifier: GPL-3.0-or-later */

/* This is the patience method: lines that occur once on each side are paired first, as far as they
 * keep their order, and then the same is done between each two of them. Braces and blank lines
 * hence never mislead it. */

#include "analysis/source/cg-text-diff.h"

#include "base/containers/cg-bisect.h"
#include "base/containers/cg-map.h"
#include "base/containers/cg-strings.h"

/* Each level can take as long as the first, so a crafted file must not have many. */
#define MAX_LEVELS 32
#define SEVERAL (CG_NONE - 1)

/* Lines from `first` to before `end`, of the older text and then of the newer. */
typedef struct
{
  guint32 first[2];
  guint32 end[2];
  guint level;
} Span;

typedef struct
{
  CgIds words[2]; /* a number for the text of each line, from index 1 */
  guint32 *partners;
  CG_VEC (Span) pending;
} Differ;

typedef struct
{
  guint32 lines[2];
  guint32 previous; /* in the longest ordered run that ends here */
} Pair;

typedef CG_VEC (Pair) Pairs;

static Pairs
list_unique_pairs (const Differ *self, const Span *span)
{
  CgMap places[2] = { { 0 } };
  Pairs pairs = { 0 };

  for (guint text = 0; text < 2; text++)
    for (guint32 line = span->first[text]; line < span->end[text]; line++)
      if (cg_map_intern (&places[text], self->words[text].data[line], line) != line)
        cg_map_set (&places[text], self->words[text].data[line], SEVERAL);
  for (guint32 line = span->first[0]; line < span->end[0]; line++)
    {
      guint32 word = self->words[0].data[line];

      if (cg_map_get (&places[0], word) == line && cg_map_get (&places[1], word) < SEVERAL)
        cg_vec_push (&pairs, (Pair){ { line, cg_map_get (&places[1], word) } });
    }
  cg_map_clear (&places[0]);
  cg_map_clear (&places[1]);
  return pairs;
}

/* Links the longest run of pairs whose newer lines rise, and returns its last pair or CG_NONE. */
static guint32
link_ordered_pairs (Pairs *pairs)
{
  g_auto (CgIds) ends = { 0 }; /* of the best run of each length */

  for (guint32 i = 0; i < pairs->len; i++)
    {
      gsize length = cg_bisect (run, 0, ends.len,
                                pairs->data[ends.data[run]].lines[1] < pairs->data[i].lines[1]);

      cg_vec_extend (&ends, length + 1, 0);
      pairs->data[i].previous = length > 0 ? ends.data[length - 1] : CG_NONE;
      ends.data[length] = i;
    }
  return ends.len > 0 ? cg_vec_last (&ends) : CG_NONE;
}

static gboolean
has_both_sides (const Span *span)
{
  return span->first[0] < span->end[0] && span->first[1] < span->end[1];
}

static void
pair_span (Differ *self, Span span)
{
  const guint32 *older = self->words[0].data, *newer = self->words[1].data;
  Pairs pairs = { 0 };
  guint32 last;

  while (has_both_sides (&span) && older[span.first[0]] == newer[span.first[1]])
    self->partners[span.first[0]++] = span.first[1]++;
  while (has_both_sides (&span) && older[span.end[0] - 1] == newer[span.end[1] - 1])
    self->partners[--span.end[0]] = --span.end[1];
  if (!has_both_sides (&span))
    return;

  if (span.level++ < MAX_LEVELS)
    pairs = list_unique_pairs (self, &span);
  last = link_ordered_pairs (&pairs);
  if (last == CG_NONE && span.end[0] - span.first[0] == span.end[1] - span.first[1])
    while (has_both_sides (&span))
      self->partners[span.first[0]++] = span.first[1]++;
  for (guint32 i = last; i < pairs.len; i = pairs.data[i].previous)
    {
      const guint32 *lines = pairs.data[i].lines;

      self->partners[lines[0]] = lines[1];
      cg_vec_push (
          &self->pending,
          (Span){ { lines[0] + 1, lines[1] + 1 }, { span.end[0], span.end[1] }, span.level });
      span.end[0] = lines[0];
      span.end[1] = lines[1];
    }
  if (last != CG_NONE)
    cg_vec_push (&self->pending, span);
  cg_vec_clear (&pairs);
}

guint32 *
cg_text_diff (const CgSourceText *before, const CgSourceText *after)
{
  const CgSourceText *texts[] = { before, after };
  Differ self = { .partners = g_new0 (guint32, before->n_lines + 1) };
  g_auto (CgStrings) pool = { 0 };

  cg_strings_init (&pool);
  for (guint text = 0; text < 2; text++)
    {
      cg_vec_extend (&self.words[text], (gsize) texts[text]->n_lines + 1, 0);
      for (guint32 i = 0; i < texts[text]->n_lines; i++)
        {
          CgText line = cg_text_strip (cg_text_of (texts[text]->lines[i]));

          self.words[text].data[i + 1] = cg_strings_intern (&pool, line.data, line.length);
        }
    }
  cg_vec_push (&self.pending, (Span){ { 1, 1 }, { before->n_lines + 1, after->n_lines + 1 } });
  while (self.pending.len > 0)
    pair_span (&self, self.pending.data[--self.pending.len]);
  cg_vec_clear (&self.pending);
  cg_vec_clear (&self.words[0]);
  cg_vec_clear (&self.words[1]);
  return self.partners;
}

gboolean
cg_text_diff_is_edited (const char *before, const char *after)
{
  CgText older = cg_text_strip (cg_text_of (before)), newer = cg_text_strip (cg_text_of (after));

  return older.length != newer.length || memcmp (older.data, newer.data, older.length) != 0;
}
