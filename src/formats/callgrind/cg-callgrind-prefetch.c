/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Function ids come in no order, so in a large file each `fn=` and `cfn=` line would wait for the
 * memory up to three times in a row. This file looks through the lines to come, and asks for what
 * they will need all at once. It changes nothing but the processor's cache. */

#include "formats/callgrind/cg-callgrind-private.h"

/* With fewer functions than this, the tables stay in the cache by themselves. */
#define MIN_FUNCTIONS 8192
#define MAX_USES 1024

/* Asks for the slots of the names that the lines define. Fills @used with the ids that they only
 * use, and returns their number. */
static gsize
prefetch_ids (CgCallgrind *self, const char *start, const char *end, guint32 used[MAX_USES])
{
  const CgIds *names = &self->names.small;
  gsize n_used = 0;

  for (const char *at = start; n_used < MAX_USES && (at = memchr (at, '(', end - at)) != NULL;)
    {
      gboolean is_function = at - start >= 3 && memcmp (at - 3, "fn=", 3) == 0;
      const char *field = at + 1;
      guint64 id;

      at = memchr (at, '\n', end - at);
      if (!is_function || !cg_scan_decimal (&field, &id) || id >= names->len)
        continue;
      __builtin_prefetch (&names->data[id]);
      if (at - field > 2)
        cg_strings_prefetch (&self->builder->profile->strings, cg_text_between (field + 2, at));
      else
        used[n_used++] = id;
    }
  return n_used;
}

void
cg_callgrind_prefetch_functions (CgCallgrind *self, const char *at, const char *end)
{
  const CgProfile *profile = self->builder->profile;
  guint32 rows[MAX_USES];
  gsize n_rows;

  if (profile->functions.len < MIN_FUNCTIONS)
    return;
  n_rows = prefetch_ids (self, at, end, rows);

  /* An id leads to a name, and that to a function. Each step has a loop of its own, so that its
   * reads do not depend on each other. */
  for (gsize i = 0; i < n_rows; i++)
    rows[i] = self->names.small.data[rows[i]];
  for (gsize i = 0; i < n_rows; i++)
    rows[i] = rows[i] < self->first_functions.len ? self->first_functions.data[rows[i]] : CG_NONE;
  for (gsize i = 0; i < n_rows; i++)
    {
      if (rows[i] != CG_NONE)
        __builtin_prefetch (&profile->functions.data[rows[i]].module);
      if (rows[i] < self->last_tracks.len)
        __builtin_prefetch (&self->last_tracks.data[rows[i]]);
    }
}
