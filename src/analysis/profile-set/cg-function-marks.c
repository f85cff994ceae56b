/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-function-marks.h"

#include "analysis/profile-set/cg-system-code.h"
#include "symbols/names/cg-short-name.h"

#define MAX_FOCUSES 31

static gboolean
mark_function (const CgProfileSet *profile_set, const CgFunctionKey *key, guint32 mark,
               guint32 *marks)
{
  CgFunctionId function = cg_profile_set_find_function (profile_set, key);

  if (function != CG_NONE)
    marks[function] |= mark;
  return function != CG_NONE;
}

static gboolean
mark_path (const CgProfileSet *profile_set, const char *path, guint32 mark, guint32 *marks)
{
  gboolean is_found = FALSE;

  for (CgFunctionId id = 0; id < profile_set->functions.len; id++)
    if (g_strcmp0 (cg_profile_set_get_function (profile_set, id)->module, path) == 0)
      {
        marks[id] |= mark;
        is_found = TRUE;
      }
  return is_found;
}

/* In a comparison, one module may have another path on each side. */
static gboolean
mark_module (const CgProfileSet *profile_set, const char *path, guint32 mark, guint32 *marks)
{
  gboolean is_found = mark_path (profile_set, path, mark, marks);

  for (gsize i = 0; i < profile_set->paired_modules.len; i++)
    {
      CgPairing pair = profile_set->paired_modules.data[i];

      if (g_str_equal (pair.after, path))
        is_found |= mark_path (profile_set, pair.before, mark, marks);
      else if (g_str_equal (pair.before, path))
        is_found |= mark_path (profile_set, pair.after, mark, marks);
    }
  return is_found;
}

/* A function or module that was picked in one recording may be missing from the next. That is
 * only a warning and the filter stays, since a later recording may have it again. */
static void
mark_picked (const CgProfileSet *profile_set, GPtrArray *warnings, const CgFilter *filter,
             guint32 mark, guint32 *marks)
{
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  if (filter->match == CG_MATCH_FUNCTION
          ? mark_function (profile_set, filter->function, mark, marks)
          : mark_module (profile_set, filter->text, mark, marks))
    return;
  name = filter->match == CG_MATCH_FUNCTION ? cg_short_name (filter->text, CG_NAME_SHORTEST)
                                            : g_strdup (filter->text);
  title = cg_filter_describe_as (filter, name);
  g_ptr_array_add (warnings,
                   g_strdup_printf (_ ("The filter “%s” matches nothing in this profile"), title));
}

static gboolean
mark_functions (const CgProfileSet *profile_set, GPtrArray *warnings, const CgFilter *filter,
                guint32 mark, guint32 *marks, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GRegex) regex = NULL;

  if (filter->match == CG_MATCH_FUNCTION || filter->match == CG_MATCH_MODULE)
    {
      mark_picked (profile_set, warnings, filter, mark, marks);
      return TRUE;
    }
  if (filter->match == CG_MATCH_PATTERN
      && (regex = g_regex_new (filter->text, G_REGEX_OPTIMIZE, 0, &cause)) == NULL)
    return cg_fail (error, CG_ERROR_USAGE, "%s", cause->message);

  for (CgFunctionId id = 0; id < profile_set->functions.len; id++)
    {
      const char *name = cg_profile_set_get_function (profile_set, id)->name;

      if (regex != NULL ? g_regex_match (regex, name, 0, NULL) : g_str_equal (name, filter->text))
        marks[id] |= mark;
    }
  return TRUE;
}

/* Returns the marks of all functions on the way to each site. */
static guint32 *
mark_sites (const CgFunctionMarks *marks, const CgProfile *profile, const CgFunctionId *joined)
{
  g_autofree guint32 *frame_marks = cg_bulk_new0 (guint32, profile->frames.len);
  g_autofree guint8 *is_root = cg_bulk_new0 (guint8, profile->frames.len);
  guint32 *site_marks = cg_bulk_new (guint32, profile->sites.len);

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
      {
        if (symbol->flags & CG_SYMBOL_SKIPPED)
          continue;
        if (symbol->flags & CG_SYMBOL_ROOT)
          {
            is_root[frame] = TRUE;
            frame_marks[frame] = 0;
          }
        frame_marks[frame] |= marks->marks[joined[symbol->function]];
      }
  for (CgSiteId id = 0; id < profile->sites.len; id++)
    {
      CgSite site = profile->sites.data[id];

      site_marks[id] =
          frame_marks[site.frame]
          | (site.parent != CG_NONE && !is_root[site.frame] ? site_marks[site.parent] : 0);
    }
  return site_marks;
}

guint8 *
cg_function_marks_keep_stacks (const CgFunctionMarks *marks, const CgProfile *profile,
                               const CgFunctionId *joined, const guint8 *chosen_tracks)
{
  guint32 wanted = (1U << marks->n_focuses) - 1;
  g_autofree guint32 *site_marks =
      marks->marks != NULL ? mark_sites (marks, profile, joined) : NULL;
  guint8 *is_kept = cg_bulk_new (guint8, profile->stacks.len);

  for (CgStackId i = 0; i < profile->stacks.len; i++)
    is_kept[i] = chosen_tracks[profile->stacks.data[i].track]
                 && (site_marks == NULL || site_marks[profile->stacks.data[i].site] == wanted);
  return is_kept;
}

gboolean
cg_function_marks_init (CgFunctionMarks *marks, const CgProfileSet *profile_set,
                        const CgQuery *query, GPtrArray *warnings, GError **error)
{
  gsize n_functions = profile_set->functions.len;
  g_autofree guint32 *hidden = NULL;

  *marks = (CgFunctionMarks){ NULL };
  for (guint i = 0; i < query->filters->len; i++)
    {
      const CgFilter *filter = cg_query_get_filter (query, i);
      guint32 **column = filter->kind == CG_FILTER_HIDE ? &hidden : &marks->marks;

      if (cg_filter_is_by_track (filter))
        continue;
      if (filter->kind == CG_FILTER_FOCUS && marks->n_focuses == MAX_FOCUSES)
        return cg_fail (error, CG_ERROR_USAGE, _ ("At most %d focus filters can apply at once"),
                        MAX_FOCUSES);
      if (*column == NULL)
        *column = cg_bulk_new0 (guint32, n_functions);
      if (!mark_functions (profile_set, warnings, filter,
                           filter->kind == CG_FILTER_FOCUS ? 1U << marks->n_focuses++
                                                           : CG_MARK_EXCLUDED,
                           *column, error))
        return FALSE;
    }

  for (gsize i = 0; i < profile_set->survey.idle_functions.len && query->hides_idle; i++)
    {
      if (marks->marks == NULL)
        marks->marks = cg_bulk_new0 (guint32, n_functions);
      marks->marks[profile_set->survey.idle_functions.data[i]] |= CG_MARK_EXCLUDED;
    }

  if (hidden != NULL || query->hides_system)
    {
      g_autoptr (CgSystemCode) system = cg_system_code_new (profile_set, query);

      marks->hidden = cg_bulk_new (guint8, n_functions);
      for (CgFunctionId id = 0; id < n_functions; id++)
        marks->hidden[id] = (hidden != NULL && hidden[id] != 0)
                            || (query->hides_system && cg_system_code_holds (system, id));
    }
  return TRUE;
}

void
cg_function_marks_clear (CgFunctionMarks *marks)
{
  g_clear_pointer (&marks->marks, g_free);
  g_clear_pointer (&marks->hidden, g_free);
}
