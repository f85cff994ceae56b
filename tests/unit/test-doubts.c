/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When the regression gate must not trust its verdict. */
#include "analysis/findings/cg-doubts.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "formats/common/cg-reader-names.h"
#include "unit/cg-test-engine.h"

typedef struct
{
  const char *module;
  const char *function;
  guint n_samples;
} Cost;

#define COSTS(...) ((const Cost[]){ __VA_ARGS__, { NULL } })
#define WHOLE (-1)

/* @n_lost is how many samples were lost, 0 for an unknown amount, or WHOLE. */
static CgProfile *
make_profile (const Cost *costs, gint64 n_lost)
{
  CgBuilder *builder = cg_builder_new ();
  guint metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);

  for (; costs->function != NULL; costs++)
    {
      CgSymbol symbol = { cg_builder_function (
          builder, cg_builder_string (builder, costs->function, -1),
          cg_builder_string (builder, costs->module, -1), CG_NO_STRING, CG_NO_STRING) };
      CgSiteId site =
          cg_builder_site (builder, CG_NONE, cg_builder_symbol_frame (builder, &symbol));
      CgStackId stack = cg_builder_stack (builder, site, cg_builder_only_track (builder));

      cg_reader_flag_stand_in (&(CgReader){ .builder = builder }, symbol.function);
      for (guint i = 0; i < costs->n_samples; i++)
        cg_builder_add_sample_cost (builder, cg_builder_append_sample (builder, stack, i), metric,
                                    1);
    }
  if (n_lost != WHOLE)
    cg_builder_add_gap (builder, "lost", FALSE, n_lost);
  return cg_test_finish (builder);
}

/* Takes the profiles. The limit is 10%, on @function or, if that is NULL, on the total. */
static gboolean
is_doubted (CgProfile *before, CgProfile *after, const char *function)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (after, before, NULL, NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  g_autoptr (GPtrArray) doubts = g_ptr_array_new_with_free_func (g_free);
  guint32 row = CG_NONE;
  CgRegressionCheck check;
  CgLimit limit;

  for (guint32 i = 0; i < functions->n; i++)
    if (g_strcmp0 (cg_aggregate_get_function (aggregate, functions->functions[i])->name, function)
        == 0)
      row = i;
  g_assert_true ((row == CG_NONE) == (function == NULL));
  g_assert_true (cg_limit_parse (&limit, cg_aggregate_get_metric (aggregate, 0), "10%", NULL));
  cg_regression_check_init (&check, functions, row, 0, limit);
  cg_doubts_find (&check, functions, doubts);
  cg_regression_check_clear (&check);
  cg_profile_unref (before);
  cg_profile_unref (after);
  return doubts->len > 0;
}

static gboolean
is_total_doubted (guint before, gint64 lost_before, guint after, gint64 lost_after)
{
  return is_doubted (make_profile (COSTS ({ "/app", "f", before }), lost_before),
                     make_profile (COSTS ({ "/app", "f", after }), lost_after), NULL);
}

static void
test_lost_samples_count_if_they_could_tip_the_verdict (void)
{
  g_assert_false (is_total_doubted (100, WHOLE, 100, WHOLE));
  g_assert_false (is_total_doubted (100, WHOLE, 100, 10));
  g_assert_true (is_total_doubted (100, WHOLE, 100, 11));
  g_assert_false (is_total_doubted (100, 9, 120, WHOLE));
  g_assert_true (is_total_doubted (100, 10, 120, WHOLE));
}

static void
test_unknown_loss_spares_only_the_safe_verdict (void)
{
  g_assert_true (is_total_doubted (100, WHOLE, 50, 0));
  g_assert_false (is_total_doubted (100, WHOLE, 200, 0));
  g_assert_true (is_total_doubted (100, 0, 200, WHOLE));
  g_assert_false (is_total_doubted (100, 0, 50, WHOLE));
}

static gboolean
is_function_doubted (const Cost *before, const Cost *after)
{
  return is_doubted (make_profile (before, WHOLE), make_profile (after, WHOLE), "work");
}

static void
test_module_that_lost_its_symbols (void)
{
  const Cost *named = COSTS ({ "/app", "work", 45 }, { "/app", "main", 5 });
  const Cost *stripped = COSTS ({ "/app", "[app]", 331 });

  g_assert_true (is_function_doubted (stripped, named));
  g_assert_true (is_function_doubted (named, stripped));
  g_assert_true (is_function_doubted (named, COSTS ({ "/other/app", "[app]", 2 })));
  g_assert_true (is_function_doubted (named, COSTS ({ "/app-stripped", "[app-stripped]", 40 })));
  /* Exported functions keep their names. */
  g_assert_true (
      is_function_doubted (named, COSTS ({ "/app", "main", 500 }, { "/app", "[app]", 60 })));
}

static void
test_function_that_came_or_went_is_judged (void)
{
  const Cost *with = COSTS ({ "/app", "work", 45 }, { "/app", "main", 50 }, { "/app", "[app]", 2 },
                            { "/libz.so", "[libz.so]", 10 });
  const Cost *without =
      COSTS ({ "/app", "main", 50 }, { "/app", "[app]", 3 }, { "/libz.so", "[libz.so]", 400 });

  g_assert_false (is_function_doubted (with, without));
  g_assert_false (is_function_doubted (without, with));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/doubts/lost-samples-count-if-they-could-tip-the-verdict",
                   test_lost_samples_count_if_they_could_tip_the_verdict);
  g_test_add_func ("/doubts/unknown-loss-spares-only-the-safe-verdict",
                   test_unknown_loss_spares_only_the_safe_verdict);
  g_test_add_func ("/doubts/module-that-lost-its-symbols", test_module_that_lost_its_symbols);
  g_test_add_func ("/doubts/function-that-came-or-went-is-judged",
                   test_function_that_came_or_went_is_judged);
  return g_test_run ();
}
