/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "formats/common/cg-reader-names.h"
#include "symbols/names/cg-demangle.h"
#include "symbols/names/cg-distinct-name.h"
#include "symbols/names/cg-fit-name.h"
#include "symbols/names/cg-short-name.h"
#include "unit/cg-test-engine.h"

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define ASSERT_SHORT(name, expected)                                                               \
  cg_test_assert_text (cg_short_name (name, CG_NAME_SHORTEST), expected)
#define ASSERT_KEPT(name) ASSERT_SHORT (name, name)
/* Pairs of a full name and how it shows among the others. */
#define ASSERT_APART(...) assert_apart ((const char *[]){ __VA_ARGS__, NULL })

static void
test_cpp (void)
{
  ASSERT_SHORT ("void std::vector<int, std::allocator<int> >::_M_realloc_insert<int const&>(int*, "
                "int const&)",
                "std::vector<…>::_M_realloc_insert<…>");
  ASSERT_SHORT (STRING "::append(char const*)", "std::string::append");
  ASSERT_SHORT ("a::(anonymous namespace)::B::get[abi:cxx11](int) const &", "a::B::get");
  ASSERT_SHORT ("unsigned long (anonymous namespace)::f<3>(void (*)(int))", "f<…>");
  ASSERT_SHORT ("Node* Heap::copy<false>", "Heap::copy<…>");
  ASSERT_SHORT ("decltype (g({parm#1})) f<int>(int)", "f<…>");
  ASSERT_SHORT ("main(int)::{lambda(int, long)#2}::operator()(int, long) const",
                "main::{lambda#2}::operator()");
  ASSERT_SHORT ("non-virtual thunk to A::~A()", "non-virtual thunk to A::~A");
  ASSERT_SHORT ("f(int) [clone .cold]", "f [clone .cold]");
}

static void
test_operators (void)
{
  ASSERT_SHORT ("operator new[](unsigned long)", "operator new[]");
  ASSERT_SHORT ("bool operator< <int>(A<int>, A<int>)", "operator< <…>");
  ASSERT_SHORT ("std::ostream& operator<<<char>(std::ostream&, char)", "operator<<<…>");
  ASSERT_SHORT ("P<int>::operator->() const", "P<…>::operator->");
  ASSERT_SHORT ("A::operator char const*() const", "A::operator char const*");
  ASSERT_SHORT ("B<&A::operator> >::run(int)", "B<…>::run");
}

static void
test_rust (void)
{
  ASSERT_SHORT ("alloc::vec::Vec$LT$T$C$A$GT$::push::h30b8872890c0c508",
                "alloc::vec::Vec<…>::push");
  ASSERT_SHORT ("_$LT$a..B$u20$as$u20$c..D$GT$::f::_$u7b$$u7b$closure$u7d$$u7d$::h30b8872890c0c508",
                "<a::B as c::D>::f::{{closure}}");
  ASSERT_SHORT ("<<a::Box<str> as From<&str>>::from as FnOnce<(&str,)>>::call_once",
                "<<a::Box<…> as From<…>>::from as FnOnce<…>>::call_once");
  ASSERT_SHORT ("core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place::<…>");
  ASSERT_KEPT ("core::str::<impl str>::find");
}

static void
test_other_languages (void)
{
  ASSERT_KEPT ("example.org/x/pkg.(*Server).Serve.func1");
  ASSERT_KEPT ("Ljava/lang/String;::<init>");
  ASSERT_KEPT ("java.util.HashMap.<init>");
  ASSERT_SHORT ("int java.lang.String.indexOf(int)", "java.lang.String.indexOf");
  ASSERT_KEPT ("<module> (app.py:12)");
  ASSERT_KEPT ("load.<locals>.parse (app.py:3)");
  ASSERT_KEPT ("-[View(Extras) drawRect:]");
  ASSERT_KEPT ("(garbage collector)");
  ASSERT_KEPT ("Parse a file");
}

static void
test_phrases_are_kept (void)
{
  ASSERT_KEPT ("SELECT count(*) FROM a");
  ASSERT_KEPT ("SELECT max(price)");
  ASSERT_KEPT ("count(*) over all rows");
  ASSERT_KEPT ("SELECT id::text, lower(name) FROM users");
  ASSERT_KEPT ("Load config(base)");
  ASSERT_KEPT ("DELETE FROM a WHERE x<5");
  ASSERT_SHORT ("Shape make<Circle>(int)", "make<…>");
  ASSERT_SHORT ("unsigned long long Counter::next(int) const", "Counter::next");
  ASSERT_SHORT ("java.lang.String java.lang.Object.toString()", "java.lang.Object.toString");
}

/* A function with many parameters, each of a class of its own. */
static void
test_long_names_are_demangled (void)
{
  g_autoptr (GString) mangled = g_string_new ("_Z1f");
  g_autoptr (GString) expected = g_string_new ("f(");
  g_autoptr (GString) deep = g_string_new ("_Z1f");

  for (guint i = 0; i < 600; i++)
    {
      g_string_append_printf (mangled, "22AParameterOfItsOwn%04u", i);
      g_string_append_printf (expected, "%sAParameterOfItsOwn%04u", i > 0 ? ", " : "", i);
    }
  g_string_append_c (expected, ')');
  cg_test_assert_text (cg_demangle (cg_text_of (mangled->str)), expected->str);

  /* A pointer to a pointer to a pointer, up to the limit, must not overflow the stack. */
  while (deep->len < (16 << 10) - 1)
    g_string_append_c (deep, 'P');
  g_assert_null (cg_demangle (cg_text_of (g_string_append_c (deep, 'i')->str)));
}

static void
test_callgrind_suffixes (void)
{
  ASSERT_SHORT ("a::f(int)'2", "a::f'2");
  ASSERT_SHORT ("f(int) const'void g<int>(int)'(below main)", "f'g<…>'(below main)");
  ASSERT_SHORT ("0x0000000000401a20'2'main'0x0000000000000000", "0x401a20'2'main'0x0");
  ASSERT_KEPT ("0x0401");
}

static void
test_broken_and_huge_names (void)
{
  static const char *const pieces[] = { "(",   "<",     "{lambda(", "a::", "a.",
                                        "x<(", "f<a, ", "operator", "a(>" };

  ASSERT_SHORT ("a::f<int", "a::f<…>");
  ASSERT_SHORT ("a::f(int", "a::f");
  ASSERT_KEPT ("::>)");
  for (guint i = 0; i < G_N_ELEMENTS (pieces); i++)
    {
      g_autoptr (GString) name = g_string_new ("a::b::");
      g_autofree char *longest = NULL;
      g_autofree guint8 *marks = NULL;
      g_autofree char *folded = NULL;
      g_autofree char *fitted = NULL;

      while (name->len < 300000)
        g_string_append (name, pieces[i]);
      longest = cg_short_name (name->str, CG_NAME_LONGEST);
      marks = cg_bulk_filled (strlen (longest) + 1, 1, TRUE);
      g_assert_true (g_str_has_prefix (longest, "a::b::"));
      g_assert_true (cg_short_name_get_last (longest) >= longest + strlen ("a::"));
      folded = cg_short_name_fold (longest, marks);
      g_assert_true (g_str_equal (folded, longest));
      fitted = cg_fit_name (longest, 20);
      g_assert_cmpint (g_utf8_strlen (fitted, -1), <=, 20);
    }
}

static void
test_fitted_names_stay_apart (void)
{
  static const struct
  {
    const char *name;
    glong n_characters;
    const char *fitted;
  } cases[] = {
    { "a::b::C::run", 12, "a::b::C::run" },
    { "a::b::C::run", 9, "…C::run" },
    { "std::__new_allocator<…>::allocate", 20, "__new…ator::allocate" },
    { "std::allocator_traits<…>::allocate", 20, "allocator…::allocate" },
    { "std::allocator_traits<…>::allocate", 12, "…allocate" },
    { "java.util.concurrent.ConcurrentHashMap.get", 16, "Concurrent….get" },
    { "llvm::StringMap::hash [clone .isra.0]", 24, "llvm::StringMap::hash…" },
    { "libclang-cpp.so.14+0x920ce0", 16, "libcla…+0x920ce0" },
    { "libclang-cpp.so.14+0x920ce0", 6, "…20ce0" },
    { "parse_the_first_header_v2", 15, "parse…header_v2" },
    { "parse_the_first_header_v2", 6, "parse…" },
    { "llvm::Map::find'0x920bf0'clang::Lexer::lex", 26, "llvm::Map::find'0x920bf0'…" },
    { "0x920bf0'clang::Lexer::read'clang::Lexer::lex", 22, "0x920bf0'clang::Lexer…" },
    { "llvm::StringMap::find'clang::Lexer::lex", 20, "…StringMap::find'cl…" },
    { "ParseDeclarationAfterDeclaratorAndAttributes", 36, "ParseDeclarationAfter…AndAttributes" },
    { "_json-cpython-311-x86_64-linux-gnu", 24, "_json-cpython…linux-gnu" },
    { "RecursiveASTVisitor<…>::TraverseDecl", 32, "Recursive…Visitor::TraverseDecl" },
    { "größeDerÄpfelImKorbMessen", 20, "größeDerÄpfel…Messen" },
    { "a::Parser<'a>::next", 12, "Parse…::next" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    cg_test_assert_text (cg_fit_name (cases[i].name, cases[i].n_characters), cases[i].fitted);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    for (glong n_characters = 2; n_characters < 50; n_characters++)
      {
        g_autofree char *fitted = cg_fit_name (cases[i].name, n_characters);

        g_assert_cmpint (g_utf8_strlen (fitted, -1), <=, n_characters);
      }
  cg_test_assert_text (cg_fit_text ("memmove-vec-unaligned-erms.S:512", 20),
                       "memmove-vec…ms.S:512");
}

static void
test_fitted_names_differ (void)
{
  static const char *const screens[][5] = {
    { "map<alpha, Token>::insert", "map<omega, Token>::insert", "map<omega, Color>::insert" },
    { "client::net::Socket::send", "server::net::Socket::send" },
    { "handle_incoming_read_request_v2", "handle_incoming_write_request_v2" },
    { "find'lookup_first'parse'main", "find'lookup_first'parse'load" },
    { "ui::handle_incoming_read_request_v2", "ui::handle_incoming_write_request_v2" },
    { "ui::IncomingReadRequestQueue::push", "ui::IncomingWriteRequestQueue::push" },
    { "cc::Parser::parse_declarator_list'cc::Parser::parse_group'main",
      "cc::Parser::parse_declarator_list'cc::Parser::parse_single'main" },
    { "alpha::SmallVector<…>::push_back", "beta::SmallVector<…>::push_back" },
    { "Parser::parse_declarator_list'parse_group'main",
      "Parser::parse_declarator_list'parse_group'main'start" },
    { "größe_der_äpfel_im_korb_messen", "größe_der_öfen_im_korb_messen" },
    /* The rest differ in two places, and neither is enough by itself. */
    { "Text::find'scan_header'split_lines'read_plain_file'main",
      "Text::find'scan_header'split_lines'load_packed_file'main",
      "Text::find'copy_header'split_lines'read_plain_file'main",
      "Text::find'copy_header'split_lines'load_packed_file'main" },
    { "client::network::stream::detail::Socket::send",
      "client::network::packet::detail::Socket::send",
      "server::network::stream::detail::Socket::send",
      "server::network::packet::detail::Socket::send" },
    { "die_größe_aller_roten_äpfel_im_großen_korb_vor_dem_haus_messen",
      "die_größe_aller_roten_öfen_im_großen_korb_vor_dem_haus_messen",
      "die_größe_aller_roten_äpfel_im_großen_sack_vor_dem_haus_messen",
      "die_größe_aller_roten_öfen_im_großen_sack_vor_dem_haus_messen" },
  };

  for (guint screen = 0; screen < G_N_ELEMENTS (screens); screen++)
    for (glong n_characters = 14; n_characters < 40; n_characters++)
      {
        g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

        for (const char *const *name = screens[screen]; *name != NULL; name++)
          {
            char *fitted = cg_distinct_name (*name, n_characters, screens[screen]);

            g_assert_true (g_utf8_validate (fitted, -1, NULL));
            g_assert_cmpint (g_utf8_strlen (fitted, -1), <=, n_characters);
            g_assert_true (g_hash_table_add (seen, fitted));
          }
      }
  cg_test_assert_text (cg_distinct_name (screens[1][0], 16, screens[1]), "client…send");
  cg_test_assert_text (cg_distinct_name (screens[1][0], 16, screens[0]), "…Socket::send");
  cg_test_assert_text (cg_distinct_name (screens[10][0], 24, screens[10]), "find…scan_h…read_p…");
}

/* Every name of three callers out of four: they differ in three places, and share shifted chains.
 */
static void
test_names_of_caller_chains_differ (void)
{
  static const char *const callers[] = { "cc::Parser::parse_group", "cc::Parser::parse_single",
                                         "cc::Sema::look_up_name", "cc::Sema::look_up_type" };
  const guint n = G_N_ELEMENTS (callers);
  g_auto (GStrv) names = g_new0 (char *, n *n *n + 1);

  for (guint i = 0; i < n * n * n; i++)
    names[i] =
        g_strjoin ("'", "Text::find", callers[i / n / n], callers[i / n % n], callers[i % n], NULL);
  for (glong n_characters = CG_FIT_MIN_LENGTH_WITH_END; n_characters < 90; n_characters += 3)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (char **name = names; *name != NULL; name++)
        {
          char *label = cg_distinct_name (*name, n_characters, (const char *const *) names);

          g_assert_cmpint (g_utf8_strlen (label, -1), <=, n_characters);
          g_assert_true (g_hash_table_add (seen, label));
        }
    }
}

static void
test_last_component (void)
{
  static const char *const cases[][2] = {
    { "std::vector<a::b>::push_back", "push_back" },
    { "A::operator a::b", "operator a::b" },
    { "<a::B as c::D>::f::<…>", "f::<…>" },
    { "a::f'b::g", "f'b::g" },
    { "example.org/x/pkg.(*Server).Serve.func1", "Serve.func1" },
    { "java.util.HashMap.<init>", "<init>" },
    { "Store->save", "save" },
    { "a::f.isra.0", "f.isra.0" },
    { "libfoo.so.1+0x1a2b", "libfoo.so.1+0x1a2b" },
    { "run (lib/app.py:3)", "run (lib/app.py:3)" },
    { "[kernel.kallsyms]", "[kernel.kallsyms]" },
    { "memcpy@GLIBC_2.2.5", "memcpy@GLIBC_2.2.5" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (cg_short_name_get_last (cases[i][0]), ==, cases[i][1]);
  g_assert_cmpstr (cg_short_name_skip_scope ("example.org/x/pkg.F"), ==, "x/pkg.F");
}

static void
test_classes (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("a::B<int>::f(int) 16\na::B<long>::g() 8\nnet/http.(*Server).Serve "
                          "4\nStore->save 2\nmain 1\n",
                          NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  cg_test_assert_rows (
      cg_groups_new (table, CG_GROUP_CLASS, NULL),
      "a::B<…> 24/24 (a::B<int>::f(int) 16/16 a::B<long>::g() 8/8) net/http.(*Server) 4/4 "
      "(net/http.(*Server).Serve 4/4) Store 2/2 (Store->save 2/2) No Class 1/1 (main 1/1)");
}

static void
assert_apart (const char *const *pairs)
{
  CgBuilder *builder = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfileSet) profile_set = NULL;
  g_autoptr (CgNames) names = NULL;

  for (guint i = 0; pairs[i] != NULL; i += 2)
    cg_reader_flag_stand_in (
        &(CgReader){ .builder = builder },
        cg_builder_function (builder, cg_builder_string (builder, pairs[i], -1),
                             cg_builder_string (builder, i == 0 ? "/lib/a.so" : "b.so", -1),
                             CG_NO_STRING, CG_NO_STRING));
  profile = cg_test_finish (builder);
  profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  names = cg_names_new (profile_set, NULL, NULL);
  for (guint i = 0; pairs[i] != NULL; i += 2)
    cg_test_assert_text (cg_names_dup (names, profile_set, i / 2), pairs[i + 1]);
}

static void
test_only_the_difference_is_restored (void)
{
  ASSERT_APART ("f(int)", "f(int)", ("f(" STRING " const&)"), "f(std::string const&)", "f()", "f()",
                "g(int)", "g");
  ASSERT_APART ("f(A, B, int, C, D)", "f(…, int, …)", "f(A, B, long, C, D)", "f(…, long, …)");
  ASSERT_APART ("f(A, B)", "f(…, B)", "f(A, B, C)", "f(…, B, …)");
  ASSERT_APART ("A::get(B) const", "A::get(…) const", "A::get(B)", "A::get(…)");
  ASSERT_APART ("M<K, P<A, int> >::put<X>(K, int)", "M<…, P<…, int>>::put<…>",
                "M<K, P<A, long> >::put<X>(K, long)", "M<…, P<…, long>>::put<…>");
  ASSERT_APART ("V<a>::f(x)", "V<a>::f(x)", "V<a>::f(y)", "V<a>::f(y)", "V<b>::f(x)", "V<b>::f");
  ASSERT_APART ("a::f::h0123456789abcdef", "a::f::h01234567", "a::f::hfedcba9876543210",
                "a::f::hfedcba98");
  ASSERT_APART ("Load a::f(x)", "Load a::f(x)", "Save a::f(x)", "Save a::f(x)");
}

static void
test_equal_names_stay_short (void)
{
  ASSERT_APART ("V<int>::f(int)", "V<…>::f", "V<int>::f(int)", "V<…>::f");
  ASSERT_APART ("<unresolved function>", "Unknown in a.so", "<unresolved function>",
                "Unknown in b.so");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/names/cpp", test_cpp);
  g_test_add_func ("/names/operators", test_operators);
  g_test_add_func ("/names/rust", test_rust);
  g_test_add_func ("/names/other-languages", test_other_languages);
  g_test_add_func ("/names/phrases-are-kept", test_phrases_are_kept);
  g_test_add_func ("/names/long-names-are-demangled", test_long_names_are_demangled);
  g_test_add_func ("/names/callgrind-suffixes", test_callgrind_suffixes);
  g_test_add_func ("/names/broken-and-huge-names", test_broken_and_huge_names);
  g_test_add_func ("/names/fitted-names-differ", test_fitted_names_differ);
  g_test_add_func ("/names/caller-chains-differ", test_names_of_caller_chains_differ);
  g_test_add_func ("/names/last-component", test_last_component);
  g_test_add_func ("/names/classes", test_classes);
  g_test_add_func ("/names/only-the-difference-is-restored", test_only_the_difference_is_restored);
  g_test_add_func ("/names/equal-names-stay-short", test_equal_names_stay_short);
  g_test_add_func ("/names/fitted-names-stay-apart", test_fitted_names_stay_apart);
  return g_test_run ();
}
