/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Loads, queries, page jobs and cancels at seeded random moments, and files that change while they
 * are read. This is also what runs under ThreadSanitizer. */
#include "analysis/findings/cg-footnotes.h"
#include "analysis/findings/cg-summary.h"
#include "analysis/layout/cg-flame.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/rows/cg-outline.h"
#include "jobs/cg-job.h"
#include "jobs/cg-pipeline.h"
#include "unit/cg-test-engine.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define N_STEPS 3000
#define N_SLOTS 4

/* The first metric's total is known for each. The long ones need the thread that reads ahead. */
static const struct
{
  const char *name;
  const char *head;
  const char *record;
  guint n_records;
} files[] = {
  { "short.heap", "v 10200 2\ns a\ns b\ni 1 0 1\ni 2 0 2\nt 1 0\nt 2 1\na 8 2\n", "+ 0\n", 7 },
  { "long.heap", "v 10200 2\ns a\ns c\ni 1 0 1\ni 2 0 2\nt 1 0\nt 2 1\na 8 2\n", "+ 0\n", 90000 },
  { "short.folded", "", "a;b;a;c 1\n", 3 },
  { "long.folded", "", "a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;q;r;s;t;u;v;w;x;y;z 1\n", 6000 },
  { "short.graph", "events: Ir\nfn=a\ncfn=b\ncalls=1 1\n1 2\nfn=b\n", "1 1\n", 2 },
  { "long.graph", "events: Ir\nfn=b\ncfn=a\ncalls=1 1\n1 9\nfn=a\ncfn=b\ncalls=1 1\n1 5\n", "1 1\n",
    80000 },
};

static char *
write_file (guint file, guint n_records)
{
  g_autoptr (GString) text = g_string_new (files[file].head);
  char *path = cg_test_scratch_path (files[file].name);

  for (guint i = 0; i < n_records; i++)
    g_string_append (text, files[file].record);
  g_assert_true (g_file_set_contents (path, text->str, text->len, NULL));
  return path;
}

static void
run_until_idle (void)
{
  while (cg_jobs_are_busy ())
    g_main_context_iteration (NULL, TRUE);
}

/* What a window holds. */
typedef struct
{
  GRand *dice;
  CgPipeline *pipeline;
  gint64 expected; /* the first metric's net total */
  gint64 loaded;   /* the same, of `results` */
  CgRowSet *results[CG_N_STAGES];
  CgJobSlot slots[N_SLOTS];
  guint n_results;
  guint n_pages;
} Session;

static guint
roll (Session *self, guint n)
{
  return g_rand_int_range (self->dice, 0, n);
}

static void
take_result (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error)
{
  Session *self = owner;

  g_assert_no_error (error);
  g_assert_cmpint (cg_aggregate_get_total (rows->aggregate, CG_NET, 0), ==, self->expected);
  for (CgStage old = 0; old < CG_N_STAGES && stage == CG_STAGE_BOTTOM_UP; old++)
    cg_job_clear (&self->results[old], cg_row_set_unref);
  self->results[stage] = cg_row_set_ref (rows);
  self->loaded = self->expected;
  self->n_results++;
}

static void
follow (Session *self, CgPipeline *pipeline, gint64 expected)
{
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->pipeline = pipeline;
  self->expected = expected;
  cg_pipeline_listen (pipeline, take_result, self);
}

/* One to three files of one format. */
static GStrv
choose_files (Session *self, guint format, gint64 *total)
{
  GStrv paths = g_new0 (char *, 4);

  for (guint i = 0, n = 1 + roll (self, 3); i < n; i++)
    {
      guint file = format * 2 + (roll (self, 4) == 0);

      paths[i] = cg_test_scratch_path (files[file].name);
      *total += files[file].n_records;
    }
  return paths;
}

static void
open_files (Session *self)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  guint format = roll (self, G_N_ELEMENTS (files) / 2);
  g_auto (CgSources) sources = { .kind = CG_FILES_PARTS };
  gint64 totals[2] = { 0 };

  for (CgSide side = 0, n_sides = 1 + roll (self, 2); side < n_sides; side++)
    sources.paths[side] = choose_files (self, format, &totals[side]);
  follow (self, cg_pipeline_load (&sources, query), totals[CG_AFTER] - totals[CG_BEFORE]);
}

/* None of these changes the total. */
static void
change_query (Session *self, const CgAggregate *aggregate)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  query->collapses_recursion = roll (self, 2);
  if (roll (self, 2))
    cg_query_add_filter (query,
                         cg_aggregate_has_stacks (aggregate) && roll (self, 2) ? CG_FILTER_FOCUS
                                                                               : CG_FILTER_HIDE,
                         CG_MATCH_NAME, "a");
  follow (self, cg_pipeline_requery (aggregate->profile_set, query), self->loaded);
}

typedef struct
{
  CgRowSet *rows;
  CgStage stage;
} Page;

/* Several of these at once share the columns, spans and graphs that are made on first use. */
static gpointer
make_page (gpointer data, GCancellable *cancellable, GError **error)
{
  const Page *page = data;
  CgOutlinePlan plan = { cg_order_by_cost (0), .opens_heaviest = TRUE };

  if (page->stage == CG_STAGE_FUNCTIONS)
    {
      cg_summary_free (cg_summary_new (page->rows, 0, cancellable));
      cg_footnotes_free (cg_footnotes_new (page->rows, 0));
    }
  else
    cg_flame_free (cg_flame_new (page->rows, 0, &(CgIds){ 0 }, 0.01, cancellable));
  if (cg_timeline_is_possible (page->rows->aggregate))
    cg_timeline_free (cg_timeline_new (page->rows->aggregate, 0, CG_WHOLE_RANGE, cancellable));
  return cg_outline_new (page->rows, &plan, cancellable);
}

static void
page_clear (gpointer page)
{
  cg_row_set_unref (((Page *) page)->rows);
}

static void
take_page (gpointer owner, gpointer result, const GError *error)
{
  const CgOutline *outline = result;

  for (gsize i = 0; i < outline->items.len; i++)
    g_assert_cmpuint (outline->items.data[i].row, <, outline->items.data[i].rows->n);
  cg_job_discard (result, (GDestroyNotify) cg_outline_free);
  ((Session *) owner)->n_pages++;
}

static void
ask_for_pages (Session *self)
{
  static const CgJobKind kind = { make_page, page_clear, (GDestroyNotify) cg_outline_free,
                                  take_page };

  for (guint slot = 0; slot < N_SLOTS; slot++)
    {
      CgStage stage = roll (self, CG_N_STAGES);

      if (self->results[stage] != NULL)
        cg_job_start (&self->slots[slot], &kind, self,
                      (&(Page){ cg_row_set_ref (self->results[stage]), stage }));
    }
}

static void
close_all (Session *self)
{
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  for (guint slot = 0; slot < N_SLOTS; slot++)
    cg_job_cancel (&self->slots[slot]);
  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    cg_job_clear (&self->results[stage], cg_row_set_unref);
}

static void
test_random_steps_give_right_results (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  Session self = { dice };

  for (guint file = 0; file < G_N_ELEMENTS (files); file++)
    g_free (write_file (file, files[file].n_records));
  for (guint step = 0; step < N_STEPS; step++)
    {
      guint action = roll (&self, 12);

      if (action < 3)
        open_files (&self);
      else if (action < 5 && self.results[CG_STAGE_BOTTOM_UP] != NULL)
        change_query (&self, self.results[CG_STAGE_BOTTOM_UP]->aggregate);
      else if (action < 8)
        ask_for_pages (&self);
      else if (action == 8 && roll (&self, 2))
        close_all (&self);
      else if (action == 8)
        g_clear_pointer (&self.pipeline, cg_pipeline_end);
      else if (action == 9)
        run_until_idle ();
      g_usleep (roll (&self, 500));
      for (guint n = roll (&self, 4); n > 0; n--)
        g_main_context_iteration (NULL, FALSE);
    }
  close_all (&self);
  run_until_idle ();
  g_assert_cmpuint (self.n_results, >, N_STEPS / 20);
  g_assert_cmpuint (self.n_pages, >, N_STEPS / 20);
}

/* Files that change */

typedef enum
{
  SHRINKS,
  GROWS,
  VANISHES,
  N_CHANGES
} Change;

static void
change_file (const char *path, Change change, const char *record)
{
  FILE *file = change == GROWS ? fopen (path, "ae") : NULL;

  if (change == SHRINKS)
    g_assert_no_errno (truncate (path, 1001));
  else if (change == VANISHES)
    g_assert_no_errno (g_unlink (path));
  else
    g_assert_true (file != NULL && fputs (record, file) >= 0 && fclose (file) == 0);
}

static void
take_total (gpointer total, CgStage stage, CgRowSet *rows, const GError *error)
{
  g_assert_no_error (error);
  *(gint64 *) total = cg_aggregate_get_total (rows->aggregate, CG_NET, 0);
}

/* The change comes as soon as the first bytes have been read. */
static void
test_file_may_change_while_it_is_read (void)
{
  for (guint file = 1; file < G_N_ELEMENTS (files); file += 2)
    for (Change change = 0; change < N_CHANGES; change++)
      {
        gint64 n_records = files[file].n_records * 20;
        g_autofree char *path = write_file (file, n_records);
        g_autoptr (CgQuery) query = cg_query_new ();
        CgPipeline *pipeline =
            cg_pipeline_load (&(CgSources){ { (char *[]){ path, NULL } } }, query);
        gint64 total = 0;

        while (cg_pipeline_get_progress (pipeline)->done == 0)
          g_thread_yield ();
        change_file (path, change, files[file].record);
        cg_pipeline_listen (pipeline, take_total, &total);
        run_until_idle ();
        g_assert_cmpint (total, >=, change == SHRINKS ? 1 : n_records);
        g_assert_cmpint (total, <=, n_records + (change == GROWS));
        g_assert_cmpfloat (cg_progress_get_fraction (cg_pipeline_get_progress (pipeline)), <=, 1);
        cg_pipeline_end (pipeline);
      }
  run_until_idle ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stress/random-steps-give-right-results", test_random_steps_give_right_results);
  g_test_add_func ("/stress/file-may-change-while-it-is-read",
                   test_file_may_change_while_it_is_read);
  return g_test_run ();
}
