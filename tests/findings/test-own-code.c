/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-system-code.h"
#include "unit/cg-test-engine.h"

/* Each line of @functions is "MARK|NAME|MODULE|FILE". The mark is "+" for the user's code, "-" for
 * the system's, and "w" for a wrapper round the allocator. */
static void
assert_marks (const char *functions, const CgQuery *given_query)
{
  g_auto (GStrv) lines = g_strsplit (functions, "\n", -1);
  g_autoptr (CgQuery) usual_query = cg_query_new ();
  CgBuilder *builder = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfileSet) profile_set = NULL;
  g_autoptr (CgSystemCode) system = NULL;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], "|", -1);

      cg_builder_append_function (builder, cg_builder_string (builder, fields[1], -1),
                                  cg_builder_string (builder, fields[2], -1), CG_NO_STRING,
                                  cg_builder_string (builder, fields[3], -1));
    }
  profile = cg_test_finish (builder);
  profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  system = cg_system_code_new (profile_set, given_query ?: usual_query);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      const char *mark = cg_system_code_holds (system, i)                  ? "-"
                         : cg_system_code_allocates_for_others (system, i) ? "w"
                                                                           : "+";
      g_autofree char *found = g_strconcat (mark, lines[i] + 1, NULL);

      g_assert_cmpstr (found, ==, lines[i]);
    }
}

static void
test_an_installed_program_owns_its_libraries (void)
{
  assert_marks ("+|cc1_main|/usr/lib/llvm-14/bin/clang|\n"
                "+|llvm::PassManager::run()|/usr/lib/x86_64-linux-gnu/libLLVM-14.so.1|\n"
                "+|clang::Parser::Parse()|/usr/lib/llvm-14/lib/libclang-cpp.so.14|\n"
                "-|std::vector<int>::push_back(int)|/usr/lib/llvm-14/lib/libclang-cpp.so.14|\n"
                "w|llvm::SmallVectorBase<unsigned "
                "int>::grow_pod(void*)|/usr/lib/x86_64-linux-gnu/libLLVM-14.so.1|\n"
                "-|inflate|/usr/lib/x86_64-linux-gnu/libz.so.1|\n"
                "-|qsort|/usr/lib/x86_64-linux-gnu/libc.so.6|",
                NULL);
}

static void
test_a_program_of_ones_own_does_not (void)
{
  assert_marks ("+|main|/home/ada/sqlite-demo|demo.c\n"
                "+|grow|/home/ada/sqlite-demo|demo.c\n"
                "+|allocate_seats|/home/ada/libseats.so|\n"
                "w|xmalloc|/home/ada/sqlite-demo|demo.c\n"
                "w|strbuf_grow|/home/ada/sqlite-demo|demo.c\n"
                "-|_int_malloc|/home/ada/sqlite-demo|\n"
                "-|__cxa_throw|/opt/conda/lib/libstdc++.so.6|\n"
                "-|sqlite3_step|/usr/lib/x86_64-linux-gnu/libsqlite3.so.0|",
                NULL);
}

static void
test_go (void)
{
  assert_marks ("+|main.format||/usr/lib/go/src/cmd/fmt.go\n+|shop/cart.(*Cart).Add||/src/cart/"
                "cart.go\n+|go.example.org/log.Print||/src/log.go\n"
                "-|runtime.mallocgc||\n-|encoding/json.(*decodeState).object||\n-|sort.Slice||\n"
                "-|example.org/zap.New||/home/ada/go/pkg/mod/example.org/zap@v1/zap.go",
                NULL);
  assert_marks ("+|sort.isra.0|/home/ada/app|", NULL);
}

static void
test_rust_and_java (void)
{
  assert_marks ("+|app::main|/app|src/main.rs\n+|app::parse|/app|src/"
                "parse.rs\n-|alloc::raw_vec::finish_grow|/app|\n"
                "-|serde::de::visit|/app|/home/ada/.cargo/registry/src/serde/de.rs",
                NULL);
  assert_marks (
      "+|com.example.Shop.sell||\n-|java.util.HashMap.put||\n-|jdk/internal/misc/Unsafe.park||",
      NULL);
}

static void
test_python (void)
{
  assert_marks ("+|<module>||/home/ada/app.py\n+|load||/home/ada/app.py\n-|decode||/usr/lib/"
                "python3.11/json/decoder.py\n"
                "-|get||/usr/lib/python3/dist-packages/requests/api.py\n-|_find_and_load||<frozen "
                "importlib._bootstrap>\n"
                "-|_PyEval_EvalFrameDefault|/usr/bin/python3.11|",
                NULL);
  /* Where there are no frames of scripts, or only a launcher, what is left is the program. */
  assert_marks ("+|_PyEval_EvalFrameDefault|/usr/bin/python3.11|", NULL);
  assert_marks ("+|<module>||/usr/bin/lint.py\n+|run||/usr/lib/python3/dist-packages/lint/"
                "a.py\n+|check||/usr/lib/python3/dist-packages/lint/a.py",
                NULL);
}

static void
test_javascript (void)
{
  assert_marks (
      "+|main||/app/index.js\n+|route||/app/index.js\n-|next||/app/node_modules/express/router.js\n"
      "-|readFile||node:fs\n-|(garbage collector)||\n-|RegExp: a+||",
      NULL);
  assert_marks ("+|JS:*work /app/index.js:3:14|[jit]|\n-|JS:~emit "
                "node:events:467:44|[jit]|\n-|v8::internal::Heap::Scavenge()|/usr/bin/node|",
                NULL);
}

static void
test_the_user_has_the_last_word (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_auto (GStrv) first = cg_system_code_correct (NULL, &(CgFunctionInfo){ "log" }, FALSE, TRUE);
  g_auto (GStrv) second = cg_system_code_correct (first, &(CgFunctionInfo){ "log" }, FALSE, FALSE);
  g_auto (GStrv) third =
      cg_system_code_correct (second, &(CgFunctionInfo){ "xmalloc" }, FALSE, TRUE);

  g_assert_cmpuint (g_strv_length (second), ==, 1);
  query->code_corrections =
      cg_system_code_correct (third, &(CgFunctionInfo){ "", "/usr/lib/libz.so" }, TRUE, TRUE);
  assert_marks (
      "-|log|/app|\n+|xmalloc|/app|\n+|inflate|/usr/lib/libz.so|\n-|std::swap|/usr/lib/libz.so|",
      query);
  query->system_rules = g_strsplit ("module:*libgit*", " ", -1);
  assert_marks (
      "+|main|/usr/bin/git|\n-|walk|/usr/lib/libgit-core.so|\n+|qsort|/usr/lib/libc.so.6|", query);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/own-code/an-installed-program-owns-its-libraries",
                   test_an_installed_program_owns_its_libraries);
  g_test_add_func ("/own-code/a-program-of-ones-own-does-not", test_a_program_of_ones_own_does_not);
  g_test_add_func ("/own-code/go", test_go);
  g_test_add_func ("/own-code/rust-and-java", test_rust_and_java);
  g_test_add_func ("/own-code/python", test_python);
  g_test_add_func ("/own-code/javascript", test_javascript);
  g_test_add_func ("/own-code/the-user-has-the-last-word", test_the_user_has_the_last_word);
  return g_test_run ();
}
