/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The owners of random stacks, against the rule as docs/findings.md words it. */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/findings/cg-attribution.h"
#include "unit/cg-test-engine.h"

#define N_SEEDS 300
#define MAX_DEPTH 12

/* In pairs, from the least claim to a cost to the greatest: system code, wrappers round the
 * allocator, and the user's own. */
static const char *const names[] = { "std::sort", "std::copy", "xmalloc",
                                     "xrealloc",  "parse",     "render" };

typedef struct
{
  guint depth;
  guint functions[MAX_DEPTH]; /* indices in `names`, the outermost first */
} Path;

/* Returns the depth of the innermost of the functions with the greatest claim. */
static guint
find_owner (const Path *path)
{
  guint owner = 0;

  for (guint i = 1; i < path->depth; i++)
    if (path->functions[i] / 2 >= path->functions[owner] / 2)
      owner = i;
  return owner;
}

/* Most stacks start as an earlier one does, and some profiles have hardly any of the user's code.
 */
static Path
roll_path (GRand *dice, const GArray *earlier, guint n_names)
{
  Path path = { 0 };
  guint depth = g_rand_int_range (dice, 1, MAX_DEPTH + 1);

  if (earlier->len > 0)
    path = g_array_index (earlier, Path, g_rand_int_range (dice, 0, earlier->len));
  for (path.depth = MIN (path.depth, g_rand_int (dice) % depth); path.depth < depth; path.depth++)
    path.functions[path.depth] = g_rand_int_range (
        dice, 0, g_rand_int_range (dice, 0, 20) == 0 ? G_N_ELEMENTS (names) : n_names);
  return path;
}

static CgStackId
add_stack (CgBuilder *builder, const Path *path)
{
  CgSiteId site = CG_NONE;

  for (guint i = 0; i < path->depth; i++)
    {
      CgStringId name = cg_builder_string (builder, names[path->functions[i]], -1);
      CgSymbol symbol = { cg_builder_function (builder, name, CG_NO_STRING, CG_NO_STRING,
                                               CG_NO_STRING) };
      CgFrameId frame = cg_builder_address_frame (builder, CG_NONE, 1 + path->functions[i]);

      cg_builder_set_symbols (builder, frame, &symbol, 1);
      site = cg_builder_site (builder, site, frame);
    }
  return cg_builder_stack (builder, site, cg_builder_only_track (builder));
}

/* Fills @paths with that of each stack. */
static CgAggregate *
roll_profile (guint32 seed, GArray *paths)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  g_autoptr (CgProfile) profile = NULL;
  CgBuilder *builder = cg_builder_new ();
  guint metric = cg_builder_metric (builder, &(CgMetric){ "bytes", .unit = CG_UNIT_BYTES });

  for (guint n = g_rand_int_range (dice, 1, 60); n > 0; n--)
    {
      Path path = roll_path (dice, paths, 2 + 2 * (seed % 3));
      CgStackId stack = add_stack (builder, &path);

      cg_builder_add_sample_cost (builder, cg_builder_append_sample (builder, stack, 0), metric, 1);
      if (stack == paths->len)
        g_array_append_val (paths, path);
    }
  profile = cg_test_finish (builder);
  return cg_test_merge (profile, NULL, NULL);
}

static void
test_stacks_and_leaves (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GArray) paths = g_array_new (FALSE, FALSE, sizeof (Path));
      g_autoptr (CgAggregate) aggregate = roll_profile (seed, paths);
      const CgCallTree *tree = aggregate->call_tree;
      g_autofree CgFunctionId *by_stack = cg_attribution_find_for_stacks (aggregate, CG_AFTER);
      g_autofree CgOwner *by_leaf = cg_attribution_find_for_leaves (aggregate);

      for (CgStackId stack = 0; stack < paths->len; stack++)
        {
          const Path *path = &g_array_index (paths, Path, stack);
          guint at = find_owner (path);
          CgFunctionId owner = cg_test_function (aggregate, names[path->functions[at]]);
          CgFunctionId via = at + 1 < path->depth
                                 ? cg_test_function (aggregate, names[path->functions[at + 1]])
                                 : CG_NONE;
          guint32 leaf = tree->first_leaves[tree->stack_nodes[CG_AFTER][stack]];

          g_assert_cmpuint (by_stack[stack], ==, owner);
          g_assert_cmpuint (by_leaf[leaf].function, ==, owner);
          g_assert_cmpuint (by_leaf[leaf].via, ==, via);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/owners/stacks-and-leaves", test_stacks_and_leaves);
  return g_test_run ();
}
