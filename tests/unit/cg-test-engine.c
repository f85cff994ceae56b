/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "unit/cg-test-engine.h"

const char cg_test_heap[] =
    "v 10400 3\nX app\nI 1000 100\n"
    "s 3 app\ns 4 main\ns 4 keep\ns 5 churn\ns a std::alloc\ns 5 app.c\n"
    "i 10 1 2 6 1\ni 20 1 3 6 2\ni 30 1 4 6 3\ni 40 1 5\n"
    "t 1 0\nt 2 1\nt 4 2\nt 3 1\na 64 3\na 3e8 4\n"
    "+ 0\nc a\nR 2\n+ 1\n+ 1\nc 14\n- 1\n- 1\nc 1d\n# strings: 0\n# ips: 0\n";

CgProfile *
cg_test_finish (CgBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  CgProfile *profile;

  cg_builder_set_origin (builder, "input", "test", "test");
  profile = cg_builder_finish (builder, &error);
  g_assert_no_error (error);
  cg_builder_free (builder);
  return profile;
}

CgAggregate *
cg_test_merge (CgProfile *after, CgProfile *before, const CgQuery *query)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CgQuery) plain = cg_query_new ();
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (after, before, NULL, NULL, &error);
  CgAggregate *aggregate;

  g_assert_no_error (error);
  aggregate = cg_aggregate_new (profile_set, query ?: plain, NULL, &error);
  g_assert_no_error (error);
  return aggregate;
}

CgAggregate *
cg_test_merge_text (const char *after, const char *before, const CgQuery *query)
{
  g_autoptr (CgProfile) first = cg_test_load (after, -1);
  g_autoptr (CgProfile) second = before != NULL ? cg_test_load (before, -1) : NULL;

  return cg_test_merge (first, second, query);
}

char *
cg_test_trace (const char *calls)
{
  g_auto (GStrv) each = g_strsplit (calls, ";", -1);
  GString *json = g_string_new ("[");

  for (guint i = 0; each[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (g_strstrip (each[i]), " ", -1);

      g_string_append_printf (json,
                              "%s{\"ph\":\"X\",\"pid\":1,\"tid\":%s,\"name\":\"%s\",\"ts\":%se-3,"
                              "\"dur\":%" G_GINT64_FORMAT "e-3}",
                              i > 0 ? "," : "", words[0], words[1], words[2],
                              g_ascii_strtoll (words[3], NULL, 10)
                                  - g_ascii_strtoll (words[2], NULL, 10));
    }
  return g_string_free (g_string_append_c (json, ']'), FALSE);
}

CgFunctionId
cg_test_function (const CgAggregate *aggregate, const char *name)
{
  for (CgFunctionId id = 0; id < aggregate->profile_set->functions.len; id++)
    if (g_str_equal (cg_aggregate_get_function (aggregate, id)->name, name))
      return id;
  g_error ("no function \"%s\"", name);
}

CgIds
cg_test_path (const CgAggregate *aggregate, const char *names)
{
  g_auto (GStrv) each = g_strsplit (names, ";", -1);
  CgIds path = { 0 };

  for (guint i = 0; each[i] != NULL; i++)
    cg_vec_push (&path, cg_test_function (aggregate, each[i]));
  return path;
}

void
cg_test_assert_path (const CgAggregate *aggregate, const CgIds *path, const char *names)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < path->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ";" : "",
                            cg_aggregate_get_function (aggregate, path->data[i])->name);
  g_assert_cmpstr (text->str, ==, names);
}

typedef struct
{
  GString *text;
  guint metric;
  guint32 depth;
} Dump;

static CgWalkStep
dump_row (CgRowSet *rows, guint32 row, guint32 depth, gpointer data)
{
  Dump *dump = data;
  g_autofree char *name = cg_row_set_dup_name (rows, row);

  for (; dump->depth > depth; dump->depth--)
    g_string_append_c (dump->text, ')');
  g_string_append_printf (dump->text, "%s%s %" G_GINT64_FORMAT "/%" G_GINT64_FORMAT,
                          depth > dump->depth   ? " ("
                          : dump->text->len > 0 ? " "
                                                : "",
                          name, cg_row_set_get (rows, row, CG_INCLUSIVE, CG_NET, dump->metric),
                          cg_row_set_get (rows, row, CG_SELF, CG_NET, dump->metric));
  dump->depth = depth;
  return CG_WALK_DESCEND;
}

void
cg_test_assert_ordered (CgRowSet *rows, const CgOrder *order, const char *expected)
{
  Dump dump = { g_string_new (NULL), order->column.metric };

  cg_order_walk (order, rows, dump_row, &dump);
  for (; dump.depth > 0; dump.depth--)
    g_string_append_c (dump.text, ')');
  cg_row_set_unref (rows);
  cg_test_assert_text (g_string_free (dump.text, FALSE), expected);
}

void
cg_test_assert_rows (CgRowSet *rows, const char *expected)
{
  CgOrder order = cg_order_by_cost (rows->aggregate->metrics.preferred);

  cg_test_assert_ordered (rows, &order, expected);
}

void
cg_test_assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}
