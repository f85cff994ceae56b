/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-function-lookup.h"

#include "base/cg-escape.h"
#include "base/cg-text.h"
#include "symbols/names/cg-short-name.h"

#define MAX_LISTED 20

static gboolean
is_whole_name (const char *name, const char *wanted)
{
  return g_str_equal (name, wanted);
}

static gboolean
is_part (const char *name, const char *wanted)
{
  return strstr (name, wanted) != NULL;
}

/* Compares with the name as the text output shows it. */
static gboolean
is_short_name (const char *name, const char *wanted)
{
  g_autofree char *short_name = cg_short_name (name, CG_NAME_SHORTEST);

  return g_str_equal (short_name, wanted);
}

static gboolean
path_fits (const char *path, const char *wanted)
{
  return wanted == NULL || g_str_equal (path ?: "", wanted)
         || g_strcmp0 (cg_path_get_base (path), wanted) == 0;
}

static void
list_candidates (const CgRowSet *functions, const CgIds *rows, const char *name, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *quoted = cg_escape_controls_dup (name);

  for (gsize i = 0; i < MIN (rows->len, MAX_LISTED); i++)
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (functions->aggregate, functions->functions[rows->data[i]]);
      const char *const places[] = { function->module, function->file };

      cg_escape_controls (g_string_append (list, "\n  "), function->name);
      for (guint p = 0; p < G_N_ELEMENTS (places); p++)
        if (places[p] != NULL)
          cg_escape_controls (g_string_append (list, "  "), places[p]);
    }
  g_set_error (error, CG_LIST_ERROR, CG_ERROR_USAGE,
               _ ("“%s” fits %u functions; give more of the name, --module or --file:%s%s"), quoted,
               (guint) rows->len, list->str, rows->len > MAX_LISTED ? "\n  …" : "");
}

guint32
cg_function_lookup (const CgRowSet *functions, const char *name, CgFunctionScope scope,
                    GError **error)
{
  static gboolean (*const tests[]) (const char *, const char *) = { is_whole_name, is_short_name,
                                                                    is_part };
  g_auto (CgIds) rows = { 0 };

  for (guint t = 0; t < G_N_ELEMENTS (tests) && rows.len == 0; t++)
    for (guint32 row = 0; row < functions->n; row++)
      {
        const CgFunctionInfo *function =
            cg_aggregate_get_function (functions->aggregate, functions->functions[row]);

        if (path_fits (function->module, scope.module) && path_fits (function->file, scope.file)
            && tests[t](function->name, name))
          cg_vec_push (&rows, row);
      }

  if (rows.len == 1)
    return rows.data[0];
  if (rows.len == 0)
    cg_fail (error, CG_ERROR_USAGE, _ ("No function fits “%s”"), name);
  else
    list_candidates (functions, &rows, name, error);
  return CG_NONE;
}
