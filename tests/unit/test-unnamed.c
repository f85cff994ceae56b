/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Code without symbols, which one function stands for in each module. */

#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

/* Each word of a stack is a name, or an address in the module "git". Each stack costs 1. */
static CgAggregate *
merge_stacks_under (const CgQuery *query, const char *const *stacks)
{
  CgBuilder *builder = cg_builder_new ();
  guint metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  CgStringId module = cg_builder_string (builder, "git", -1);
  CgMappingId mapping = cg_builder_mapping (builder, &(CgMapping){ module });
  g_autoptr (CgProfile) profile = NULL;

  for (; *stacks != NULL; stacks++)
    {
      g_auto (GStrv) words = g_strsplit (*stacks, " ", -1);
      CgSiteId site = CG_NONE;

      for (char **word = words; *word != NULL; word++)
        {
          guint64 address = g_ascii_strtoull (*word, NULL, 0);
          CgSymbol symbol = { cg_builder_function (
              builder, cg_builder_string (builder, address != 0 ? "[git]" : *word, -1), module,
              CG_NO_STRING, CG_NO_STRING) };

          cg_builder_flag_function (builder, symbol.function,
                                    address != 0 ? CG_FUNCTION_NO_SYMBOL | CG_FUNCTION_CATCH_ALL
                                                 : 0);
          site = cg_builder_site (builder, site,
                                  cg_builder_located_frame (builder, mapping, address, &symbol));
        }
      cg_builder_add_cost (
          builder, cg_builder_stack (builder, site, cg_builder_only_track (builder)), metric, 1);
    }
  profile = cg_test_finish (builder);
  return cg_test_merge (profile, NULL, query);
}

static CgAggregate *
merge_stacks (const char *const *stacks)
{
  return merge_stacks_under (NULL, stacks);
}

static void
test_it_forms_no_cycle_and_hides_none (void)
{
  g_autoptr (CgAggregate) straight =
      merge_stacks ((const char *[]){ "0x10 sort 0x20 grow 0x30", NULL });
  g_autoptr (CgAggregate) looped = merge_stacks (
      (const char *[]){ "ping 0x10 pong 0x20 ping 0x10", "ping 0x10 work", "0x10", NULL });
  g_autoptr (CgRowSet) straight_functions = cg_function_table_new (straight, NULL);
  g_autoptr (CgRowSet) looped_functions = cg_function_table_new (looped, NULL);

  cg_test_assert_rows (cg_cycles_new (straight_functions, 0), "");
  cg_test_assert_rows (cg_cycles_new (looped_functions, 0),
                       "Cycle: ping and 1 more 2/0 (ping 2/0 pong 1/0)");
}

static void
test_it_unfolds_by_address (void)
{
  g_autoptr (CgAggregate) aggregate =
      merge_stacks ((const char *[]){ "main 0x10", "main 0x10", "main 0x20", NULL });

  cg_test_assert_rows (cg_lines_new (aggregate, cg_test_function (aggregate, "[git]"), NULL, NULL),
                       "0x10 2/2 0x20 1/1");
}

static void
test_it_is_no_recursion (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  query->collapses_recursion = TRUE;
  aggregate =
      merge_stacks_under (query, (const char *[]){ "0x10 parse 0x20 0x30 lex 0x40 lex", NULL });
  cg_test_assert_rows (cg_top_down_new (aggregate, NULL),
                       "[git] 1/0 (parse 1/0 ([git] 1/0 (lex 1/1)))");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/unnamed/it-forms-no-cycle-and-hides-none",
                   test_it_forms_no_cycle_and_hides_none);
  g_test_add_func ("/unnamed/it-unfolds-by-address", test_it_unfolds_by_address);
  g_test_add_func ("/unnamed/it-is-no-recursion", test_it_is_no_recursion);
  return g_test_run ();
}
