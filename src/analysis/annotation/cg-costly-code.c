/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-costly-code.h"

#include "analysis/code/cg-instructions.h"
#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/source/cg-kept-source.h"
#include "analysis/source/cg-source-file.h"
#include "model/cg-units.h"

/* Each function takes a pass over the profile and a look into its binary. */
#define MAX_FUNCTIONS_WITH_SOURCE 60
#define MAX_FUNCTIONS_WITH_INSTRUCTIONS 20
#define MAX_CANDIDATES 2000
#define MAX_SOURCE_BYTES (16 << 20)
/* Every caller of a costly function is costly too, so what a function does itself weighs more. */
#define SELF_WEIGHT 8

typedef struct
{
  CgFunctionId function;
  double weight;
} Candidate;

typedef struct
{
  CgAggregate *aggregate;
  const CgCodeSearch *search;
  GCancellable *cancellable;
  CgKeptCode *code;
  gsize n_source_bytes;
} Collector;

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (((const Candidate *) b)->weight, ((const Candidate *) a)->weight);
}

/* The functions that cost something, by their largest share of any metric. */
static GArray *
list_candidates (CgRowSet *functions)
{
  const CgAggregate *aggregate = functions->aggregate;
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (guint32 row = 0; row < functions->n; row++)
    {
      Candidate candidate = { functions->functions[row] };

      for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
        {
          double own = cg_magnitude (cg_row_set_get (functions, row, CG_SELF, CG_AFTER, metric));
          double all =
              cg_magnitude (cg_row_set_get (functions, row, CG_INCLUSIVE, CG_AFTER, metric));

          candidate.weight =
              MAX (candidate.weight,
                   (SELF_WEIGHT * own + all)
                       / MAX (cg_aggregate_get_whole (aggregate, CG_AFTER, metric), 1));
        }
      if (candidate.weight > 0)
        g_array_append_val (candidates, candidate);
    }
  g_array_sort (candidates, compare_candidates);
  return g_array_set_size (candidates, MIN (candidates->len, MAX_CANDIDATES));
}

static void
keep_source (Collector *self, CgFunctionId function)
{
  g_autoptr (CgRowSet) lines = cg_lines_new (self->aggregate, function, NULL, self->cancellable);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint32 row = 0; row < lines->n && !g_cancellable_is_cancelled (self->cancellable); row++)
    {
      const char *file = lines->lines[row].file;
      g_auto (CgSource) source = { CG_SOURCE_MISSING };
      gsize n_strings = self->code->strings.texts.len;

      if (file == NULL || !g_hash_table_add (seen, (gpointer) file))
        continue;
      source = cg_source_check (lines, function, CG_AFTER, file, self->search, self->cancellable);
      if (!cg_source_may_be_shared (&source))
        continue;
      cg_kept_source_add (self->code, function, file, &source);
      if (self->code->strings.texts.len > n_strings)
        self->n_source_bytes += g_bytes_get_size (source.text->bytes);
    }
}

static CgKeptCode *
copy_code (const CgProfile *profile, gboolean includes_source)
{
  CgKeptCode *code = cg_kept_code_new ();
  g_auto (CgIds) same_ids = cg_ids_count_to (MAX (profile->functions.len, profile->mappings.len));

  cg_kept_code_append (code, profile->kept_code, same_ids.data, same_ids.data);
  if (!includes_source)
    code->sources.len = 0;
  return code;
}

static void
collect (Collector *self, gboolean includes_source)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (self->aggregate, self->cancellable);
  const CgProfile *profile = self->aggregate->sides[0].profile;
  g_autoptr (GArray) candidates = NULL;
  guint n_with_source = 0;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;
  candidates = list_candidates (functions);
  for (guint i = 0; i < candidates->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      CgFunctionId function = g_array_index (candidates, Candidate, i).function;

      if (profile->has_addresses && i < MAX_FUNCTIONS_WITH_INSTRUCTIONS)
        cg_instructions_keep (self->aggregate, function, self->search, self->code,
                              self->cancellable);
      if (includes_source && n_with_source < MAX_FUNCTIONS_WITH_SOURCE
          && self->n_source_bytes < MAX_SOURCE_BYTES
          && cg_source_file_is_at_hand (self->aggregate->sides[0].profile,
                                        cg_aggregate_get_function (self->aggregate, function)->file,
                                        self->search))
        {
          keep_source (self, function);
          n_with_source++;
        }
    }
}

CgKeptCode *
cg_costly_code_collect (CgProfile *profile, const CgCodeSearch *search, gboolean includes_source,
                        GCancellable *cancellable)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgProfileSet) alone = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  Collector self = { NULL, search, cancellable };

  if (profile->kept_code != NULL)
    return copy_code (profile, includes_source);
  self.code = cg_kept_code_new ();
  if (!profile->has_lines && !profile->has_addresses)
    return self.code;
  alone = cg_profile_set_new (profile, NULL, NULL, cancellable, NULL);
  self.aggregate = aggregate = cg_aggregate_new (alone, query, cancellable, NULL);
  if (aggregate != NULL)
    collect (&self, includes_source && profile->has_lines);
  return self.code;
}
