/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which functions of two builds are the same. */

#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "formats/common/cg-reader-names.h"
#include "unit/cg-test-engine.h"

/* Functions are written "MODULE|FILE|NAME", with ";" between. A file is part of the identity. */
static CgProfile *
make_profile (const char *functions)
{
  g_auto (GStrv) each = g_strsplit (functions, ";", -1);
  CgBuilder *builder = cg_builder_new ();

  cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  for (guint i = 0; each[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (each[i], "|", 3);
      CgStringId file = cg_builder_string (builder, fields[1], -1);

      cg_builder_function (builder, cg_builder_string (builder, fields[2], -1),
                           cg_builder_string (builder, fields[0], -1), file, file);
    }
  return cg_test_finish (builder);
}

static CgProfileSet *
join (const char *before, const char *after, const char *rename, GError **error)
{
  g_autoptr (CgProfile) old = make_profile (before);
  g_autoptr (CgProfile) new = make_profile (after);

  return cg_profile_set_new (new, old, (const char *[]){ rename, NULL }, NULL, error);
}

/* @partners has, for each function of the base, the number of its partner or "-". */
static void
assert_partners (const CgProfileSet *profile_set, const char *partners)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (gsize i = 0; i < profile_set->profiles[CG_BEFORE]->functions.len; i++)
    g_string_append_c (found, profile_set->joined[CG_BEFORE][i]
                                      < profile_set->profiles[CG_AFTER]->functions.len
                                  ? '0' + profile_set->joined[CG_BEFORE][i]
                                  : '-');
  g_assert_cmpstr (found->str, ==, partners);
}

static void
assert_pairs (const char *before, const char *after, const char *partners)
{
  g_autoptr (CgProfileSet) profile_set = join (before, after, NULL, NULL);

  assert_partners (profile_set, partners);
}

static void
test_moved_folder (void)
{
  assert_pairs ("/old/app|/old/a.c|init;/old/app|/old/b.c|init;/old/app|/old/a.c|gone",
                "/new/app|/new/b.c|init;/new/app|/new/a.c|init", "10-");
  assert_pairs ("C:\\old\\app.exe||f", "D:\\new\\app.exe||f", "0");
}

static void
test_library_versions (void)
{
  assert_pairs ("/lib/libfoo.so.1.2||f;/lib/libc-2.31.so||f;/lib/libpython3.11.so.1.0||f;/t/"
                "app-0123456789abcdef||f;/l/libz.1.dylib||f",
                "/l/libz.1.3.dylib||f;/t/app-fedcba9876543210||f;/lib/libpython3.12.so.1.0||f;/lib/"
                "libc.so.6||f;/lib/libfoo.so.2||f",
                "43210");
  assert_pairs ("/bin/test1||f;/lib/libfoo.so||f", "/bin/test2||f;/lib/libbar.so||f", "--");
}

static void
test_rust_hashes (void)
{
  assert_pairs ("app||a::f::h0123456789abcdef;app||core[0123456789abcdef]::g;app||a::h1",
                "app||a::h2;app||core[fedcba9876543210]::g;app||a::f::hfedcba9876543210", "21-");
}

static void
test_compiler_suffixes (void)
{
  assert_pairs ("app||a.isra.0;app||b;app||c.llvm.123;app||d(int) [clone "
                ".constprop.1];app||e.part.0.cold;app||v1.2",
                "app||a;app||b.constprop.1.isra.0;app||c.llvm.98765;app||d(int);app||e;app||v1.3",
                "01234-");
  assert_pairs ("app||f.isra.0;app||f.isra.0.cold;app||f.part.0",
                "app||f.part.3;app||f.isra.1.cold;app||f.isra.1", "210");
}

static void
test_ambiguity_pairs_nothing (void)
{
  assert_pairs ("app||f.constprop.0;app||f.constprop.1", "app||f.constprop.2", "--");
  assert_pairs ("app||f.constprop.0;app||f.constprop.1", "app||f.constprop.2;app||f.constprop.0",
                "10");
  assert_pairs ("/a/lib.so||f;/b/lib.so||f", "/c/lib.so||f", "--");
  assert_pairs ("app|/x/a.c|f", "app|/y/a.c|f;app|/z/a.c|f", "-");
  assert_pairs ("app||f;lib.so||g", "app||g;lib.so||f", "--");
}

static void
test_pairings_are_listed (void)
{
  g_autoptr (CgProfileSet) profile_set = join ("/old/app||f.isra.0;/old/app||g;same||h",
                                               "/new/app||f;/new/app||g;same||h", NULL, NULL);

  g_assert_cmpuint (profile_set->paired_modules.len, ==, 1);
  g_assert_cmpstr (profile_set->paired_modules.data[0].before, ==, "/old/app");
  g_assert_cmpstr (profile_set->paired_modules.data[0].after, ==, "/new/app");
  g_assert_cmpuint (profile_set->paired_functions.len, ==, 1);
  g_assert_cmpstr (profile_set->paired_functions.data[0].before, ==, "f.isra.0");
  g_assert_cmpstr (profile_set->paired_functions.data[0].after, ==, "f");
  g_assert_null (profile_set->likely_rename.before);
}

static void
test_renamed_binary (void)
{
  const char *before = "/b/old||main;/b/old||work;/b/old||gone";
  const char *after = "/b/new=2||work;/b/new=2||main";
  g_autoptr (CgProfileSet) offered = join (before, after, NULL, NULL);
  g_autoptr (CgProfileSet) paired = join (before, after, "old=new=2", NULL);
  g_autoptr (CgProfileSet) unrelated = join (before, "/b/other||main;/b/other||play", NULL, NULL);
  g_autoptr (GError) error = NULL;

  assert_partners (offered, "---");
  g_assert_cmpstr (offered->likely_rename.before, ==, "/b/old");
  g_assert_cmpstr (offered->likely_rename.after, ==, "/b/new=2");
  assert_partners (paired, "10-");
  g_assert_null (paired->likely_rename.before);
  g_assert_null (unrelated->likely_rename.before);
  g_assert_null (join (before, after, "old=nothing", &error));
  g_assert_error (error, CG_ERROR, CG_ERROR_USAGE);
}

static void
test_lines_follow_a_moved_file (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("events: Ir\nfl=/new/a.c\nfn=f\n1 10\n2 25\n",
                          "events: Ir\nfl=/old/a.c\nfn=f\n1 10\n2 20\nfi=/old/b.h\n1 3\n", NULL);

  cg_test_assert_rows (cg_lines_new (aggregate, cg_test_function (aggregate, "f"), NULL, NULL),
                       "/new/a.c:2 5/5 /old/b.h:1 -3/-3");
}

static void
test_cancel_ends_it (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("a;b 1\n", -1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (cg_profile_set_new (profile, profile, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_folders_tell_equal_file_names_apart (void)
{
  assert_pairs ("|/old/net/__init__.py|setup;|/old/db/__init__.py|setup",
                "|/new/db/__init__.py|setup;|/new/net/__init__.py|setup", "10");
}

static void
test_unknown_module_pairs_with_a_known_one (void)
{
  assert_pairs ("app||main;||hot;app||cold", "app||main;||cold;app||hot", "021");
  assert_pairs ("app||main;||hot", "app||main;app||hot;lib.so||hot", "0-");
  assert_pairs ("|a.py|setup", "|b.py|setup", "-");
}

static void
test_jit_modules_count_as_one (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("a 7 1.0: 100 e:\n\t1 f (/tmp/perf-7.map)\n\n"
                          "a 8 1.1: 200 e:\n\t1 f (/tmp/perf-8.map)\n\n",
                          "a 5 1.0: 10 e:\n\t1 f (/tmp/perf-5.map)\n\n"
                          "a 7 1.1: 20 e:\n\t1 f (/tmp/perf-7.map)\n\n"
                          "a 5 1.2: 1 e:\n\t2 gone (/tmp/perf-5.map)\n\n"
                          "a 7 1.3: 2 e:\n\t2 gone (/tmp/perf-7.map)\n\n",
                          NULL);

  cg_test_assert_rows (cg_function_table_new (aggregate, NULL), "f 270/270 gone -3/-3");
  assert_pairs ("/tmp/perf-1.map||[perf-1.map];/j/jitted-1-4.so||f;/tmp/perf-x.map||g",
                "/j/jitted-2-9.so||f;/tmp/perf-2.map||[perf-2.map];/tmp/perf-y.map||g", "10-");
}

/* Two addresses in /app and one in /lib.so. The latter is not known on the other side at all. */
static CgProfile *
make_stripped_profile (gboolean has_addresses)
{
  g_auto (CgReader) reader = { .builder = cg_builder_new () };
  CgStringId app = cg_builder_string (reader.builder, "/app", -1);

  cg_builder_set_origin (reader.builder, "input", "folded", "input");
  cg_builder_standard_metric (reader.builder, CG_ROLE_SAMPLE_COUNT);
  if (has_addresses)
    {
      cg_reader_address_function (&reader, app, 0x10);
      cg_reader_address_function (&reader, app, 0x20);
      cg_reader_address_function (&reader, cg_builder_string (reader.builder, "/lib.so", -1), 0x10);
    }
  else
    cg_reader_unresolved_function (&reader, app);
  return cg_builder_finish (reader.builder, NULL);
}

static void
test_addresses_meet_unknown_code (void)
{
  g_autoptr (CgProfile) fine = make_stripped_profile (TRUE);
  g_autoptr (CgProfile) coarse = make_stripped_profile (FALSE);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_autoptr (CgProfileSet) set = cg_profile_set_new (
          side == CG_AFTER ? fine : coarse, side == CG_AFTER ? coarse : fine, NULL, NULL, NULL);
      CgFunctionId unknown = set->joined[side == CG_AFTER ? CG_BEFORE : CG_AFTER][0];

      g_assert_cmpuint (set->joined[side][0], ==, unknown);
      g_assert_cmpuint (set->joined[side][1], ==, unknown);
      g_assert_cmpuint (set->joined[side][2], !=, unknown);
    }
}

static void
test_file_known_on_one_side (void)
{
  assert_pairs ("||f;|a.c|g;||h", "|a.c|f;|b.c|g;|a.c|h;|b.c|h", "0--");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/matching/moved-folder", test_moved_folder);
  g_test_add_func ("/matching/library-versions", test_library_versions);
  g_test_add_func ("/matching/rust-hashes", test_rust_hashes);
  g_test_add_func ("/matching/compiler-suffixes", test_compiler_suffixes);
  g_test_add_func ("/matching/ambiguity-pairs-nothing", test_ambiguity_pairs_nothing);
  g_test_add_func ("/matching/pairings-are-listed", test_pairings_are_listed);
  g_test_add_func ("/matching/renamed-binary", test_renamed_binary);
  g_test_add_func ("/matching/lines-follow-a-moved-file", test_lines_follow_a_moved_file);
  g_test_add_func ("/matching/cancel-ends-it", test_cancel_ends_it);
  g_test_add_func ("/matching/folders-tell-equal-file-names-apart",
                   test_folders_tell_equal_file_names_apart);
  g_test_add_func ("/matching/unknown-module-pairs-with-a-known-one",
                   test_unknown_module_pairs_with_a_known_one);
  g_test_add_func ("/matching/jit-modules-count-as-one", test_jit_modules_count_as_one);
  g_test_add_func ("/matching/file-known-on-one-side", test_file_known_on_one_side);
  g_test_add_func ("/matching/addresses-meet-unknown-code", test_addresses_meet_unknown_code);
  return g_test_run ();
}
