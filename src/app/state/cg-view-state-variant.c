/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-view-state-variant.h"

#include "analysis/query/cg-query-variant.h"

#define VERSION 1

/* A function is stored as the id that it had, followed by its key. The id is only a hint of where
 * to look first. */
#define FUNCTION_TYPE "(u" CG_FUNCTION_KEY_TYPE ")"
#define PATH_TYPE "a" FUNCTION_TYPE

/* Paths are packed and unpacked in the main loop, so that work is bounded. A path is dropped if it
 * is longer than MAX_PATH_LENGTH, or if more than MAX_SEARCHES of its functions have changed their
 * id, since each of those has to be searched for. */
#define MAX_PATH_LENGTH 2000
#define MAX_SEARCHES 64

static GVariant *
pack_path (const CgFunctionId *functions, gsize length, const CgProfileSet *profile_set)
{
  GVariantBuilder path;

  g_variant_builder_init (&path, G_VARIANT_TYPE (PATH_TYPE));
  for (gsize i = 0; i < length && length <= MAX_PATH_LENGTH; i++)
    {
      g_autoptr (CgFunctionKey) key = cg_profile_set_dup_key (profile_set, functions[i]);

      g_variant_builder_add (&path, "(u@" CG_FUNCTION_KEY_TYPE ")", functions[i],
                             cg_function_key_to_variant (key));
    }
  return g_variant_builder_end (&path);
}

GVariant *
cg_view_state_to_variant (const CgViewState *view_state, const CgProfileSet *profile_set)
{
  const CgSelection *selection = &view_state->selection;
  GVariantDict fields;

  g_variant_dict_init (&fields, NULL);
  g_variant_dict_insert (&fields, "page", "s", cg_page_get_name (view_state->page));
  g_variant_dict_insert (&fields, "query", "v", cg_query_to_variant (view_state->query));
  if (view_state->metric != NULL)
    g_variant_dict_insert (&fields, "metric", "^ay", view_state->metric);
  g_variant_dict_insert_value (
      &fields, "selection",
      pack_path (&selection->function, selection->function != CG_NONE, profile_set));
  g_variant_dict_insert_value (&fields, "selection-path",
                               pack_path (selection->path.data, selection->path.len, profile_set));
  g_variant_dict_insert (&fields, "selection-is-bottom-up", "b",
                         selection->direction == CG_BOTTOM_UP);
  g_variant_dict_insert (&fields, "selection-is-cycle", "b", selection->is_cycle);
  g_variant_dict_insert_value (
      &fields, "zoom", pack_path (view_state->zoom.data, view_state->zoom.len, profile_set));
  g_variant_dict_insert (&fields, "zoom-is-bottom-up", "b",
                         view_state->zoom_direction == CG_BOTTOM_UP);
  g_variant_dict_insert (&fields, "time-zoom", "(xx)", view_state->time_zoom.from,
                         view_state->time_zoom.until);
  g_variant_dict_insert (&fields, "call", "(ux)", view_state->call_track, view_state->call_time);
  if (profile_set != NULL && profile_set->profiles[CG_BEFORE] == profile_set->profiles[CG_AFTER])
    g_variant_dict_insert (&fields, "compares-with-itself", "b", TRUE);
  return g_variant_new ("(u@a{sv})", VERSION, g_variant_dict_end (&fields));
}

/* Returns an empty path unless all of its functions are found. */
static CgIds
unpack_path (GVariant *fields, const char *name, const CgProfileSet *profile_set)
{
  g_autoptr (GVariant) packed = g_variant_lookup_value (fields, name, G_VARIANT_TYPE (PATH_TYPE));
  CgIds path = { 0 };
  guint n_searches = 0;

  for (gsize i = 0; packed != NULL && profile_set != NULL && i < g_variant_n_children (packed); i++)
    {
      g_autoptr (GVariant) packed_key = NULL;
      g_autoptr (CgFunctionKey) key = NULL;
      CgFunctionId function;

      g_variant_get_child (packed, i, "(u@" CG_FUNCTION_KEY_TYPE ")", &function, &packed_key);
      key = cg_function_key_from_variant (packed_key);
      if (!cg_profile_set_has_key (profile_set, function, key))
        function =
            n_searches++ < MAX_SEARCHES ? cg_profile_set_find_function (profile_set, key) : CG_NONE;
      if (function == CG_NONE)
        {
          path.len = 0;
          break;
        }
      cg_vec_push (&path, function);
    }
  return path;
}

static CgDirection
unpack_direction (GVariant *fields, const char *name)
{
  gboolean is_bottom_up = FALSE;

  g_variant_lookup (fields, name, "b", &is_bottom_up);
  return is_bottom_up ? CG_BOTTOM_UP : CG_TOP_DOWN;
}

static void
unpack_selection (CgSelection *selection, GVariant *fields, const CgProfileSet *profile_set)
{
  g_auto (CgIds) function = unpack_path (fields, "selection", profile_set);

  selection->direction = unpack_direction (fields, "selection-is-bottom-up");
  if (function.len != 1)
    return;
  selection->function = function.data[0];
  selection->path = unpack_path (fields, "selection-path", profile_set);
  g_variant_lookup (fields, "selection-is-cycle", "b", &selection->is_cycle);
}

CgViewState *
cg_view_state_from_variant (GVariant *variant, const CgProfileSet *profile_set)
{
  g_autoptr (GVariant) fields = NULL;
  g_autoptr (GVariant) packed_query = NULL;
  CgViewState *view_state;
  CgQuery *query;
  const char *page;
  guint32 version;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE ("(ua{sv})")))
    return NULL;
  g_variant_get (variant, "(u@a{sv})", &version, &fields);
  if (version != VERSION || !g_variant_lookup (fields, "page", "&s", &page)
      || cg_page_find (page) == CG_N_PAGES
      || !g_variant_lookup (fields, "query", "v", &packed_query))
    return NULL;
  query = cg_query_from_variant (packed_query);
  if (query == NULL)
    return NULL;

  view_state = cg_view_state_new ();
  view_state->page = cg_page_find (page);
  cg_query_free (view_state->query);
  view_state->query = query;
  g_variant_lookup (fields, "metric", "^ay", &view_state->metric);
  unpack_selection (&view_state->selection, fields, profile_set);
  view_state->zoom = unpack_path (fields, "zoom", profile_set);
  view_state->zoom_direction = unpack_direction (fields, "zoom-is-bottom-up");
  g_variant_lookup (fields, "time-zoom", "(xx)", &view_state->time_zoom.from,
                    &view_state->time_zoom.until);
  if (view_state->time_zoom.from < 0 || view_state->time_zoom.until < view_state->time_zoom.from)
    view_state->time_zoom = (CgRange){ 0, 0 };
  g_variant_lookup (fields, "call", "(ux)", &view_state->call_track, &view_state->call_time);
  return view_state;
}

gboolean
cg_view_state_variant_compares_with_itself (GVariant *variant)
{
  g_autoptr (GVariant) fields = g_variant_get_child_value (variant, 1);
  gboolean does = FALSE;

  g_variant_lookup (fields, "compares-with-itself", "b", &does);
  return does;
}
