#include "analysis/cg-names.h"

#include "base/cg-text.h"
#include "symbols/cg-short-name.h"

/* Tried in turn, until a name is unlike all others. */
static const CgNameDetail details[] = { { 0, FALSE }, { 0, TRUE }, { 1, FALSE },       { 1, TRUE },
                                        { 2, FALSE }, { 2, TRUE }, { G_MAXUINT, TRUE } };

struct _CgNames
{
  CgSubject *subject;
  CgStrings texts;
  CgStringId *ids; /* by function; CG_NO_STRING for one that was not asked for */
};

static char *
shorten (const CgFunctionInfo *function, CgNameDetail detail)
{
  if (!g_str_equal (function->name, CG_UNRESOLVED_FUNCTION))
    return cg_short_name (function->name, detail);
  return function->module != NULL
             ? g_strdup_printf (_ ("Unknown in %s"), cg_path_get_base (function->module))
             : g_strdup (_ ("Unknown"));
}

/* Names the pending functions in more detail, and leaves pending those that still look like another
 * function of a different full name. */
static void
try_detail (CgNames *names, CgIds *pending, CgNameDetail detail, GCancellable *cancellable)
{
  g_autofree CgStringId *ids = cg_bulk_new (CgStringId, pending->len);
  g_autofree guint8 *is_shared = NULL;
  g_autofree const char **owners = NULL;
  g_auto (CgStrings) tried;
  gsize n_left = 0;

  cg_strings_init (&tried);
  for (gsize i = 0; i < pending->len; i++)
    {
      g_autofree char *name = NULL;

      if (i % 256 == 0 && g_cancellable_is_cancelled (cancellable))
        return;
      name = shorten (cg_subject_get_function (names->subject, pending->data[i]), detail);
      ids[i] = cg_strings_intern (&tried, name, -1);
    }

  is_shared = cg_bulk_new0 (guint8, tried.texts.len);
  owners = cg_bulk_new0 (const char *, tried.texts.len);
  for (gsize i = 0; i < pending->len; i++)
    {
      const char *full = cg_subject_get_function (names->subject, pending->data[i])->name;

      is_shared[ids[i]] |= owners[ids[i]] != NULL && strcmp (owners[ids[i]], full) != 0;
      owners[ids[i]] = full;
    }
  for (gsize i = 0; i < pending->len; i++)
    {
      CgFunctionId function = pending->data[i];

      /* The shortest form stays if no other does better. */
      if (!is_shared[ids[i]] || names->ids[function] == CG_NO_STRING)
        names->ids[function] = cg_strings_intern (&names->texts, cg_strings_get (&tried, ids[i]),
                                                  tried.lengths.data[ids[i]]);
      if (is_shared[ids[i]])
        pending->data[n_left++] = function;
    }
  pending->len = n_left;
}

CgNames *
cg_names_new (CgSubject *subject, const CgIds *functions, GCancellable *cancellable)
{
  g_autoptr (CgNames) names = g_atomic_rc_box_new0 (CgNames);
  g_auto (CgIds) pending = { 0 };

  names->subject = cg_subject_ref (subject);
  names->ids = cg_bulk_new0 (CgStringId, subject->functions.len);
  cg_strings_init (&names->texts);
  for (gsize i = 0; i < (functions != NULL ? functions->len : subject->functions.len); i++)
    cg_vec_push (&pending, functions != NULL ? functions->data[i] : i);
  for (guint i = 0; i < G_N_ELEMENTS (details); i++)
    try_detail (names, &pending, details[i], cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&names);
}

CgNames *
cg_names_ref (CgNames *names)
{
  return g_atomic_rc_box_acquire (names);
}

static void
names_clear (gpointer data)
{
  CgNames *names = data;

  cg_subject_unref (names->subject);
  cg_strings_clear (&names->texts);
  g_free (names->ids);
}

void
cg_names_unref (CgNames *names)
{
  g_atomic_rc_box_release_full (names, names_clear);
}

char *
cg_names_dup (const CgNames *names, const CgSubject *subject, CgFunctionId function)
{
  if (names != NULL && names->subject == subject && names->ids[function] != CG_NO_STRING)
    return g_strdup (cg_strings_get (&names->texts, names->ids[function]));
  return shorten (cg_subject_get_function (subject, function), CG_NAME_SHORTEST);
}
