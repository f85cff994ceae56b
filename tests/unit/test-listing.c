/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What tables and trees list, what they leave out, and their percentages. */

#include "analysis/aggregate/cg-share.h"
#include "analysis/rows/cg-outline.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "report/cg-listing.h"
#include "unit/cg-test-engine.h"

#define CALL(callee, cost) "cfn=" callee "\ncalls=1 0\n0 " #cost "\n"
#define SELF(name, cost) "fn=" name "\n0 " #cost "\n"

/* clang-format off */
/* Beside "huge", all costs are below 0.01%. "small" costs the sum of "a" and "b". */
#define LOPSIDED(small, a, b) \
  "events: Ir\n" \
  "fn=main\n" CALL ("huge", 10000000) CALL ("small", small) \
  "fn=small\n" CALL ("a", a) CALL ("b", b) \
  SELF ("huge", 10000000) SELF ("a", a) SELF ("b", b) SELF ("alone", 3)
/* clang-format on */

static gboolean
add_name (const CgListed *listed, gpointer data)
{
  GString *text = data;
  g_autofree char *name = cg_row_set_dup_name (listed->rows, listed->row);

  g_string_append_printf (text, "%s%.*s%s", text->len > 0 ? " " : "", (int) listed->depth,
                          "........", name);
  if (listed->n_small_children > 0)
    g_string_append_printf (text, "+%u", listed->n_small_children);
  return TRUE;
}

/* A row reads as a dot for each level, its name, and "+N" for children below the cut-off. */
static CgLeftOut
assert_lists (const CgListing *listing, const char *expected)
{
  GString *text = g_string_new (NULL);
  CgLeftOut left_out = cg_listing_each (listing, add_name, text);

  cg_test_assert_text (g_string_free (text, FALSE), expected);
  return left_out;
}

static CgListing
list_tree (CgRowSet *roots)
{
  return (CgListing){ roots, cg_order_by_cost (0), .is_tree = TRUE };
}

static void
test_estimated_roots_are_whole (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (LOPSIDED (30, 20, 10), NULL, NULL);
  g_autoptr (CgRowSet) top_down = cg_top_down_new (aggregate, NULL);
  g_autoptr (CgRowSet) bottom_up = cg_bottom_up_new (aggregate, NULL);
  CgListing listing = list_tree (top_down);
  CgLeftOut left_out = assert_lists (&listing, "main+1 .huge alone");

  g_assert_cmpint (left_out.cut_off.amount, ==, 1001);
  g_assert_cmpuint (left_out.n_small, ==, 1);
  listing.cut_off = cg_cut_off_of_total (top_down, 0, 0);
  g_assert_cmpuint (assert_lists (&listing, "main .huge .small ..a ..b alone").n_small, ==, 0);
  listing = list_tree (bottom_up);
  assert_lists (&listing, "huge .main a+1 b+1 alone");
}

static void
test_outline_has_no_cut_off (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (LOPSIDED (30, 20, 10), NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_auto (CgOutlinePlan) plan = { cg_order_by_cost (0),
                                  .path = cg_test_path (aggregate, "main;small;b") };
  g_autoptr (CgOutline) outline = cg_outline_new (roots, &plan, NULL);

  g_assert_cmpuint (outline->items.len, ==, 6);
  g_assert_cmpuint (outline->revealed, ==, 4);
}

static void
test_small_change_is_listed (void)
{
  g_autoptr (CgAggregate) grown =
      cg_test_merge_text (LOPSIDED (100, 90, 10), LOPSIDED (20, 10, 10), NULL);
  g_autoptr (CgAggregate) moved =
      cg_test_merge_text (LOPSIDED (30, 20, 10), LOPSIDED (30, 10, 20), NULL);
  g_autoptr (CgRowSet) grown_top = cg_top_down_new (grown, NULL);
  g_autoptr (CgRowSet) grown_bottom = cg_bottom_up_new (grown, NULL);
  g_autoptr (CgRowSet) moved_top = cg_top_down_new (moved, NULL);
  CgListing listing = list_tree (grown_top);

  assert_lists (&listing, "main .small ..a");
  listing = list_tree (grown_bottom);
  assert_lists (&listing, "a .small ..main");
  listing = list_tree (moved_top);
  assert_lists (&listing, "main .small ..a ..b");
  g_assert_cmpint (cg_row_set_get_changes (moved_top, 0)[0], ==, 20);
}

/* clang-format off */
#define SHARED(left, right) \
  "events: Ir\n" \
  "fn=left\n" CALL ("middle", left) "fn=right\n" CALL ("middle", right) \
  "fn=middle\n" CALL ("leaf", 40) SELF ("leaf", 40)
#define RING(a, b) \
  "events: Ir\n" \
  "fn=main\n" CALL ("in", 45) \
  "fn=in\n" CALL ("on", 1) CALL ("still", 1) SELF ("still", 5) CALL ("in", 1) \
  "fn=on\n" CALL ("in", 1) CALL ("a", a) CALL ("b", b) SELF ("a", a) SELF ("b", b)
/* clang-format on */

static void
test_moves_are_found_at_any_depth (void)
{
  g_autoptr (CgAggregate) shared = cg_test_merge_text (SHARED (30, 10), SHARED (10, 30), NULL);
  g_autoptr (CgAggregate) ring = cg_test_merge_text (RING (30, 10), RING (10, 30), NULL);

  cg_test_assert_rows (cg_bottom_up_new (shared, NULL),
                       "leaf 0/0 (middle 0/0 (left 20/0 right -20/0))");
  cg_test_assert_rows (cg_top_down_new (ring, NULL),
                       "main 0/0 (in 0/0 (on 0/0 (a 20/20 b -20/-20)))");
}

static void
test_cut_off_keeps_changes_that_cancel (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (
      "m;p;a 500\nm;p;b 100\nm;c 2\nm;d 9\n", "m;p;a 100\nm;p;b 500\nm;c 1\nm;d 9\n", NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  CgListing listing = list_tree (roots);

  listing.cut_off = cg_cut_off_of_total (roots, 0, 1);
  assert_lists (&listing, "m+1 .p ..a ..b");
}

static void
test_limits_are_counted (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("m;a;x;y 50\nm;a;z 20\nm;b 20\nn 10\n", NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  CgListing listing = list_tree (roots);

  g_assert_cmpuint (cg_listing_fit_depth (&listing, 1), ==, 1);
  g_assert_cmpuint (cg_listing_fit_depth (&listing, 5), ==, 2);
  g_assert_cmpuint (cg_listing_fit_depth (&listing, 6), ==, 3);
  g_assert_cmpuint (cg_listing_fit_depth (&listing, 7), ==, 0);
  listing.max_depth = 2;
  g_assert_cmpuint (assert_lists (&listing, "m .a .b n").n_unopened, ==, 1);
  listing.max_rows = 2;
  g_assert_cmpuint (assert_lists (&listing, "m .a").n_past_limit, ==, 2);
}

/* Sixty diamonds in a row make 2^60 paths. */
static char *
write_diamonds (guint left)
{
  GString *text = g_string_new ("events: Ir\n");

  for (guint i = 0; i < 60; i++)
    g_string_append_printf (text,
                            "fn=f%u\ncfn=l%u\ncalls=1 0\n0 %u\ncfn=r%u\ncalls=1 0\n0 %u\n"
                            "fn=l%u\ncfn=f%u\ncalls=1 0\n0 %u\nfn=r%u\ncfn=f%u\ncalls=1 0\n0 %u\n",
                            i, i, left, i, 1000000000 - left, i, i + 1, left, i, i + 1,
                            1000000000 - left);
  return g_string_free (g_string_append (text, SELF ("f60", 1000000000)), FALSE);
}

static gboolean
count_row (const CgListed *listed, gpointer count)
{
  return ++*(guint *) count < 1000000;
}

static void
test_countless_paths_end (void)
{
  g_autofree char *after = write_diamonds (500000001);
  g_autofree char *before = write_diamonds (499999000);
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (after, before, NULL);

  for (CgDirection direction = CG_TOP_DOWN; direction <= CG_BOTTOM_UP; direction++)
    {
      g_autoptr (CgRowSet) roots = direction == CG_TOP_DOWN ? cg_top_down_new (aggregate, NULL)
                                                            : cg_bottom_up_new (aggregate, NULL);
      CgListing listing = list_tree (roots);
      guint count = 0;
      CgLeftOut left_out = cg_listing_each (&listing, count_row, &count);

      g_assert_cmpuint (count, >, 1000);
      g_assert_cmpuint (left_out.n_small, >, 0);
      g_assert_cmpuint (left_out.n_past_limit, ==, 0);
    }
}

static void
assert_share (const char *profile, gint64 cost, const char *expected)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (profile, NULL, NULL);

  cg_test_assert_text (cg_share_format (aggregate, 0, cost, CG_STYLE_PLAIN), expected);
}

static void
test_total_is_100_percent (void)
{
  assert_share ("events: B\n" SELF ("a", 50) SELF ("b", -40), 10, "100.0%");
  assert_share ("events: B\n" SELF ("a", 50) SELF ("b", -40), -40, "−400.0%");
  assert_share ("events: B\n" SELF ("a", 40) SELF ("b", -50), -10, "100.0%");
  assert_share ("events: B\n" SELF ("a", 40) SELF ("b", -40), 40, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/listing/estimated-roots-are-whole", test_estimated_roots_are_whole);
  g_test_add_func ("/listing/outline-has-no-cut-off", test_outline_has_no_cut_off);
  g_test_add_func ("/listing/small-change-is-listed", test_small_change_is_listed);
  g_test_add_func ("/listing/moves-are-found-at-any-depth", test_moves_are_found_at_any_depth);
  g_test_add_func ("/listing/cut-off-keeps-changes-that-cancel",
                   test_cut_off_keeps_changes_that_cancel);
  g_test_add_func ("/listing/limits-are-counted", test_limits_are_counted);
  g_test_add_func ("/listing/countless-paths-end", test_countless_paths_end);
  g_test_add_func ("/listing/total-is-100-percent", test_total_is_100_percent);
  return g_test_run ();
}
