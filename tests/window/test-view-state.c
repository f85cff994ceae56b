/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A view state as a variant. */

#include "app/state/cg-view-state-variant.h"
#include "window/cg-window-test.h"

static CgProfileSet *
load (const char *text)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  return cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
}

/* In "m;a;b", the function "b" is selected by its path and the graph is zoomed to "a". */
static CgViewState *
make_view_state (void)
{
  CgViewState *view_state = cg_view_state_new ();

  view_state->page = CG_PAGE_FLAME_BOTTOM_UP;
  cg_view_state_set_metric (view_state, "samples");
  cg_view_state_select (view_state, 2);
  cg_ids_assign (&view_state->selection.path, &(CgIds){ (CgFunctionId[]){ 0, 1, 2 }, 3 });
  cg_ids_assign (&view_state->zoom, &(CgIds){ (CgFunctionId[]){ 0, 1 }, 2 });
  view_state->zoom_direction = CG_BOTTOM_UP;
  view_state->time_zoom = (CgRange){ 3, 4 };
  view_state->query->hides_system = TRUE;
  return view_state;
}

static CgViewState *
carry (const CgViewState *view_state, const char *from_text, const char *to_text)
{
  g_autoptr (CgProfileSet) from = load (from_text);
  g_autoptr (CgProfileSet) to = load (to_text);
  g_autoptr (GVariant) packed = g_variant_ref_sink (cg_view_state_to_variant (view_state, from));

  return cg_view_state_from_variant (packed, to);
}

static void
test_comes_back_whole (void)
{
  g_autoptr (CgViewState) view_state = make_view_state ();
  g_autoptr (CgViewState) copy = carry (view_state, "m;a;b 1\n", "m;a;b 1\n");

  g_assert_cmpuint (cg_view_state_compare (view_state, copy), ==, 0);
}

static void
test_finds_its_functions_under_other_ids (void)
{
  g_autoptr (CgViewState) view_state = make_view_state ();
  g_autoptr (CgViewState) moved = carry (view_state, "m;a;b 1\n", "b 1\nm;a;b 1\n");
  g_autoptr (CgViewState) lacking = carry (view_state, "m;a;b 1\n", "m;x;b 1\n");

  g_assert_cmpuint (moved->selection.function, ==, 0);
  g_assert_true (cg_ids_equal (&moved->selection.path, &(CgIds){ (CgFunctionId[]){ 1, 2, 0 }, 3 }));
  g_assert_cmpuint (lacking->selection.function, ==, 2);
  g_assert_cmpuint (lacking->selection.path.len + lacking->zoom.len, ==, 0);
}

static void
test_refuses_what_it_cannot_read (void)
{
  static const char *const texts[] = { "7", "(uint32 2, {'page': <'summary'>})",
                                       "(uint32 1, {'page': <'nowhere'>})" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GVariant) packed = g_variant_parse (NULL, texts[i], NULL, NULL, NULL);

      g_assert_null (cg_view_state_from_variant (packed, NULL));
    }
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/view-state/comes-back-whole", test_comes_back_whole);
  g_test_add_func ("/view-state/finds-its-functions-under-other-ids",
                   test_finds_its_functions_under_other_ids);
  g_test_add_func ("/view-state/refuses-what-it-cannot-read", test_refuses_what_it_cannot_read);
  return g_test_run ();
}
