/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-names.h"

#include "base/cg-text.h"
#include "base/containers/cg-buckets.h"
#include "symbols/names/cg-short-name.h"

#define RUST_HASH "::h0123456789abcdef"
#define RUST_HASH_SHOWN "::h01234567"

struct _CgNames
{
  CgProfileSet *profile_set;
  CgStrings texts;
  CgStringId *ids; /* by function; CG_NO_STRING for one that was not asked for */
};

static char *
shorten (const CgFunctionInfo *function, CgNameDetail detail)
{
  if ((function->flags & CG_FUNCTION_BARE_ADDRESS) && function->module != NULL)
    {
      g_autofree char *address = cg_short_name (function->name, detail);

      return g_strconcat (cg_path_get_base (function->module), "+", address, NULL);
    }
  if (!(function->flags & CG_FUNCTION_PLACEHOLDER))
    return cg_short_name (function->name, detail);
  return function->module != NULL
             ? g_strdup_printf (_ ("Unknown in %s"), cg_path_get_base (function->module))
             : g_strdup (_ ("Unknown"));
}

/* One of the functions that have the same shortest name. */
typedef struct
{
  CgFunctionId function;
  const char *full;
  char *longest;
  guint8 *marks; /* the bytes at which `longest` first differs from another namesake */
} Namesake;

static int
compare_namesakes (const void *a, const void *b)
{
  return strcmp (((const Namesake *) a)->longest, ((const Namesake *) b)->longest);
}

/* Marks where each name first differs from each name before it, going through the sorted names
 * in the direction of @step. Two sorted names first differ at the least of the offsets at which
 * the neighbours between them do, so it is enough to keep the running minima. */
static void
mark_differences (Namesake *first, gsize n, int step)
{
  g_auto (CgIds) minima = { 0 };

  for (Namesake *at = first + step; n-- > 1; at += step)
    {
      gsize offset = 0;

      while (at->longest[offset] != '\0' && at->longest[offset] == at[-step].longest[offset])
        offset++;
      if (at->longest[offset] != at[-step].longest[offset])
        {
          while (minima.len > 0 && cg_vec_last (&minima) >= offset)
            minima.len--;
          cg_vec_push (&minima, offset);
        }
      for (gsize i = 0; i < minima.len; i++)
        at->marks[minima.data[i]] = TRUE;
    }
}

/* Tells apart names that differ only in something that no short form keeps, such as a Rust hash
 * or the return type. */
static char *
restore_dropped (const char *folded, const char *full)
{
  const char *hash = g_strrstr (full, "::h");

  if (hash != NULL && strlen (hash) == strlen (RUST_HASH) && strstr (folded, hash) == NULL)
    return g_strdup_printf ("%s%.*s", folded, (int) strlen (RUST_HASH_SHOWN), hash);
  return g_strdup (full);
}

static void
tell_apart (CgNames *names, const CgFunctionId *functions, gsize n)
{
  g_autofree Namesake *all = g_new (Namesake, n);

  for (gsize i = 0; i < n; i++)
    {
      const CgFunctionInfo *function =
          cg_profile_set_get_function (names->profile_set, functions[i]);
      char *longest = shorten (function, CG_NAME_LONGEST);

      all[i] =
          (Namesake){ functions[i], function->name, longest, g_malloc0 (strlen (longest) + 1) };
    }
  qsort (all, n, sizeof *all, compare_namesakes);
  mark_differences (all, n, 1);
  mark_differences (all + n - 1, n, -1);

  for (gsize first = 0, end = 0; first < n; first = end)
    {
      g_autofree char *folded = cg_short_name_fold (all[first].longest, all[first].marks);
      gboolean differ = FALSE;

      for (; end < n && g_str_equal (all[end].longest, all[first].longest); end++)
        differ |= !g_str_equal (all[end].full, all[first].full);
      for (gsize i = first; i < end; i++)
        {
          g_autofree char *restored = differ ? restore_dropped (folded, all[i].full) : NULL;

          names->ids[all[i].function] = cg_strings_intern (&names->texts, restored ?: folded, -1);
          g_free (all[i].longest);
          g_free (all[i].marks);
        }
    }
}

CgNames *
cg_names_new (CgProfileSet *profile_set, const CgIds *functions, GCancellable *cancellable)
{
  g_autoptr (CgNames) names = g_atomic_rc_box_new0 (CgNames);
  g_autofree guint32 *keys = cg_bulk_new_ids (profile_set->functions.len);
  g_autofree guint32 *starts = NULL;
  g_autofree CgFunctionId *sorted = NULL;
  gsize n_shortest;

  names->profile_set = cg_profile_set_ref (profile_set);
  names->ids = cg_bulk_new0 (CgStringId, profile_set->functions.len);
  cg_strings_init (&names->texts);
  for (gsize i = 0; i < (functions != NULL ? functions->len : profile_set->functions.len); i++)
    {
      CgFunctionId function = functions != NULL ? functions->data[i] : i;
      g_autofree char *name = NULL;

      if (cg_is_cancelled_at (cancellable, i))
        return NULL;
      if (keys[function] != CG_NONE)
        continue;
      name = shorten (cg_profile_set_get_function (profile_set, function), CG_NAME_SHORTEST);
      keys[function] = names->ids[function] = cg_strings_intern (&names->texts, name, -1);
    }

  n_shortest = names->texts.texts.len;
  sorted = cg_buckets_sort (keys, profile_set->functions.len, n_shortest, &starts);
  for (gsize key = 0; key < n_shortest && !g_cancellable_is_cancelled (cancellable); key++)
    if (starts[key + 1] - starts[key] > 1)
      tell_apart (names, sorted + starts[key], starts[key + 1] - starts[key]);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&names);
}

static void
names_clear (gpointer data)
{
  CgNames *names = data;

  cg_profile_set_unref (names->profile_set);
  cg_strings_clear (&names->texts);
  g_free (names->ids);
}

void
cg_names_unref (CgNames *names)
{
  g_atomic_rc_box_release_full (names, names_clear);
}

char *
cg_names_dup (const CgNames *names, const CgProfileSet *profile_set, CgFunctionId function)
{
  if (names != NULL && names->profile_set == profile_set && names->ids[function] != CG_NO_STRING)
    return g_strdup (cg_strings_get (&names->texts, names->ids[function]));
  return shorten (cg_profile_set_get_function (profile_set, function), CG_NAME_SHORTEST);
}
