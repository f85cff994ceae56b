/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trees as lists: their order, opening, search, and the ways to a function. */

#include "analysis/rows/cg-outline.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-paths.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

#define STACKS                                                                                     \
  "main 1\nmain;Work;step;leaf 60\nmain;Work;leaf 5\nmain;idle10 9\nmain;idle9;leaf "              \
  "20\nother;step 8\n"

typedef struct
{
  CgAggregate *aggregate;
  CgRowSet *roots;
  CgOutlinePlan plan;
  CgOutline *outline;
} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->aggregate = cg_test_merge_text (STACKS, NULL, NULL);
  self->roots = cg_top_down_new (self->aggregate, NULL);
  self->plan.order = cg_order_by_cost (0);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  g_clear_pointer (&self->outline, cg_outline_free);
  cg_outline_plan_clear (&self->plan);
  cg_row_set_unref (self->roots);
  cg_aggregate_unref (self->aggregate);
}

/* A dot for each level of depth. */
static void
assert_shows (const Fixture *self, const char *expected)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < self->outline->items.len; i++)
    {
      const CgOutlineItem *item = &self->outline->items.data[i];
      g_autofree char *name = cg_row_set_dup_name (item->rows, item->row);

      g_string_append_printf (text, "%s%.*s%s", i > 0 ? " " : "", item->depth, "......", name);
    }
  cg_test_assert_text (g_string_free (text, FALSE), expected);
}

static void
assert_builds (Fixture *self, const char *expected)
{
  g_clear_pointer (&self->outline, cg_outline_free);
  self->outline = cg_outline_new (self->roots, &self->plan, NULL);
  assert_shows (self, expected);
}

static void
open_item (Fixture *self, guint32 position)
{
  g_autoptr (CgOutline) below =
      cg_outline_new_below (&self->outline->items.data[position], &self->plan, NULL);

  cg_outline_open (self->outline, position, below);
}

static void
test_opens_and_closes (Fixture *self, gconstpointer unused)
{
  g_auto (CgIds) path = { 0 };

  assert_builds (self, "main other");
  open_item (self, 0);
  open_item (self, 2);
  assert_shows (self, "main .Work .idle9 ..leaf .idle10 other");
  g_assert_cmpuint (cg_outline_count_below (self->outline, 0), ==, 4);
  g_assert_cmpuint (cg_outline_get_parent (self->outline, 4), ==, 0);
  g_assert_cmpuint (cg_outline_get_parent (self->outline, 5), ==, CG_NONE);
  cg_outline_get_path (self->outline, 3, &path);
  cg_test_assert_path (self->aggregate, &path, "main;idle9;leaf");
  g_assert_cmpuint (cg_outline_find_path (self->outline, &path), ==, 3);
  cg_outline_close (self->outline, 0);
  assert_shows (self, "main other");
  g_assert_cmpuint (cg_outline_find_path (self->outline, &path), ==, CG_NONE);
}

static void
test_opening_runs_through_only_children (Fixture *self, gconstpointer unused)
{
  cg_row_set_unref (self->roots);
  self->roots = cg_bottom_up_new (self->aggregate, NULL);
  assert_builds (self, "leaf idle10 step main");
  open_item (self, 0);
  open_item (self, 1);
  assert_shows (self, "leaf .step ..Work ...main .idle9 .Work idle10 step main");
}

static void
test_opens_the_heaviest_path (Fixture *self, gconstpointer unused)
{
  self->plan.opens_heaviest = TRUE;
  assert_builds (self, "main .Work ..step ...leaf ..leaf .idle9 .idle10 other");
}

static void
test_sorting_keeps_rows_open (Fixture *self, gconstpointer unused)
{
  assert_builds (self, "main other");
  open_item (self, 0);
  cg_outline_note_open (self->outline, &self->plan.open);
  self->plan.order = (CgOrder){ { CG_MEASURE_NAME }, .is_ascending = TRUE };
  assert_builds (self, "main .idle9 .idle10 .Work other");
  self->plan.order = (CgOrder){ { CG_MEASURE_SELF } };
  assert_builds (self, "main .idle10 .Work .idle9 other");
}

static void
test_search_opens_the_ways_to_hits (Fixture *self, gconstpointer unused)
{
  g_autoptr (GError) error = NULL;

  self->plan.search = cg_search_new (self->aggregate, "STEP", FALSE, NULL, NULL);
  assert_builds (self, "main .Work ..step other .step");
  open_item (self, 2);
  assert_shows (self, "main .Work ..step ...leaf other .step");
  g_assert_cmpint (cg_search_get_cost (self->plan.search, CG_NET, 0), ==, 68);
  cg_search_unref (self->plan.search);
  self->plan.search = cg_search_new (self->aggregate, "module:step(", FALSE, NULL, NULL);
  assert_builds (self, "");
  g_assert_null (cg_search_new (self->aggregate, "step(", TRUE, NULL, &error));
  g_assert_nonnull (error);
}

static void
test_reveals_a_path (Fixture *self, gconstpointer unused)
{
  self->plan.path = cg_test_path (self->aggregate, "main;Work;step");
  assert_builds (self, "main .Work ..step ..leaf .idle9 .idle10 other");
  g_assert_cmpuint (self->outline->revealed, ==, 2);
  self->plan.path.data[1] = cg_test_function (self->aggregate, "other");
  assert_builds (self, "main .Work .idle9 .idle10 other");
  g_assert_cmpuint (self->outline->revealed, ==, CG_NONE);
}

static void
test_reveals_a_function_in_its_group (Fixture *self, gconstpointer unused)
{
  g_autoptr (CgRowSet) table = cg_function_table_new (self->aggregate, NULL);

  cg_row_set_unref (self->roots);
  self->roots = cg_groups_new (table, CG_GROUP_FILE, NULL);
  self->plan.path = cg_test_path (self->aggregate, "step");
  assert_builds (self, "Unknown File .main .leaf .step .Work .idle9 .idle10 .other");
  g_assert_cmpuint (self->outline->revealed, ==, 3);
  g_assert_cmpuint (cg_outline_find_path (self->outline, &self->plan.path), ==, 3);
}

static void
test_finds_the_heaviest_ways (Fixture *self, gconstpointer unused)
{
  static const char *const stacks[][3] = {
    { "Work", "", "main;Work;step;leaf" },       { "step", "other;step", "other;step" },
    { "leaf", "main;idle9", "main;idle9;leaf" }, { "main", "main;idle10", "main;idle10" },
    { "idle9", "other", "main;idle9;leaf" },     { "idle9", "leaf", "main;idle9;leaf" },
  };
  g_autoptr (CgRowSet) bottom_up = cg_bottom_up_new (self->aggregate, NULL);
  g_auto (CgIds) path = { 0 };

  cg_paths_find_in_tree (self->roots, cg_test_function (self->aggregate, "leaf"), 0, &path, NULL);
  cg_test_assert_path (self->aggregate, &path, "main;Work;step;leaf");
  cg_paths_find_in_tree (bottom_up, cg_test_function (self->aggregate, "Work"), 0, &path, NULL);
  cg_test_assert_path (self->aggregate, &path, "leaf;step;Work");
  for (guint i = 0; i < G_N_ELEMENTS (stacks); i++)
    {
      g_auto (CgIds) within = cg_test_path (self->aggregate, stacks[i][1]);

      cg_paths_find_stack (self->roots, cg_test_function (self->aggregate, stacks[i][0]), &within,
                           0, 0, &path, NULL);
      cg_test_assert_path (self->aggregate, &path, stacks[i][2]);
    }
}

static void
test_the_heaviest_path_is_built_ahead (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text ("m;a;x 1\nm;b;y 9\n", NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_autoptr (CgRowSet) children = NULL;

  cg_outline_prepare_heaviest (roots, 0, NULL);
  children = cg_row_set_expand (roots, 0);
  g_assert_true (children == roots->kept_children);
  g_assert_cmpuint (children->functions[children->kept_row], ==, cg_test_function (aggregate, "b"));
  cg_test_assert_rows (cg_row_set_ref (roots), "m 10/0 (b 9/0 (y 9/9) a 1/0 (x 1/1))");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/outline/opens-and-closes", Fixture, NULL, set_up, test_opens_and_closes, tear_down);
  g_test_add ("/outline/opening-runs-through-only-children", Fixture, NULL, set_up,
              test_opening_runs_through_only_children, tear_down);
  g_test_add ("/outline/opens-the-heaviest-path", Fixture, NULL, set_up,
              test_opens_the_heaviest_path, tear_down);
  g_test_add ("/outline/sorting-keeps-rows-open", Fixture, NULL, set_up,
              test_sorting_keeps_rows_open, tear_down);
  g_test_add ("/outline/search-opens-the-ways-to-hits", Fixture, NULL, set_up,
              test_search_opens_the_ways_to_hits, tear_down);
  g_test_add ("/outline/reveals-a-path", Fixture, NULL, set_up, test_reveals_a_path, tear_down);
  g_test_add ("/outline/reveals-a-function-in-its-group", Fixture, NULL, set_up,
              test_reveals_a_function_in_its_group, tear_down);
  g_test_add ("/outline/finds-the-heaviest-ways", Fixture, NULL, set_up,
              test_finds_the_heaviest_ways, tear_down);
  g_test_add_func ("/outline/the-heaviest-path-is-built-ahead",
                   test_the_heaviest_path_is_built_ahead);
  return g_test_run ();
}
