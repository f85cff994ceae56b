/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-chips.h"

#include "analysis/query/cg-tracks.h"
#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "base/cg-text.h"
#include "report/cg-describe.h"
#include "symbols/names/cg-fit-name.h"
#include "symbols/names/cg-short-name.h"

#define MAX_CHIP_LENGTH 28
#define MAX_LISTED_CHIP_LENGTH 60
#define MIN_CHIP_LENGTH 5
#define MAX_FILTERS_IN_ROW 3

/* Takes @body. */
static void
add_chip (GtkBox *box, GtkWidget *body, const char *text, const char *removing_action)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("window-close-symbolic");
  GtkWidget *chip = cg_box_new (GTK_ORIENTATION_HORIZONTAL, 0, body, button, NULL);
  g_autofree char *tip = g_strdup_printf (_ ("Remove “%s”"), text);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), removing_action);
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_set_valign (chip, GTK_ALIGN_CENTER);
  cg_widget_set_tip (button, tip);
  gtk_box_append (box, chip);
}

/* Where room is short the chips shrink, so that no filter is in force unseen. */
static void
add_text_chip_with_tip (GtkBox *box, const char *text, const char *tip, const char *removing_action)
{
  add_chip (box,
            g_object_new (GTK_TYPE_LABEL, "label", text, "tooltip-text", tip, "ellipsize",
                          PANGO_ELLIPSIZE_END, "width-chars", MIN_CHIP_LENGTH, NULL),
            text, removing_action);
}

static void
add_text_chip (GtkBox *box, const char *text, const char *removing_action)
{
  add_text_chip_with_tip (box, text, text, removing_action);
}

/* A filter by name chooses all threads of that name, so its chip must not look as if it chose only
 * one. */
static char *
describe_tracks (const CgProfile *profile, const CgFilter *filter)
{
  CgTrackId first = CG_NONE;

  for (CgTrackId id = 0; id < profile->tracks.len; id++)
    {
      if (!cg_track_matches (profile, id, filter->kind, filter->text))
        continue;
      if (first == CG_NONE)
        first = id;
      else if (filter->kind == CG_FILTER_THREAD
               && profile->tracks.data[id].thread != profile->tracks.data[first].thread)
        return g_strdup_printf (_ ("All threads named %s"), filter->text);
    }
  return first != CG_NONE ? cg_track_describe (profile, first, filter->kind, filter->text)
                          : cg_filter_describe (filter);
}

/* Code without a symbol is shown under its module's name. Finding a function takes long in a large
 * profile, so that is done only for names that do not start with a letter. */
static char *
name_function (const CgModels *models, const CgFilter *filter)
{
  const CgProfileSet *profile_set = cg_document_get_profile_set (models->document);
  CgFunctionId function = filter->function != NULL && !g_ascii_isalpha (filter->text[0])
                              ? cg_profile_set_find_function (profile_set, filter->function)
                              : CG_NONE;

  return function != CG_NONE ? cg_names_dup (NULL, profile_set, function)
                             : cg_short_name (filter->text, CG_NAME_SHORTEST);
}

static char *
describe_filter (const CgModels *models, const CgFilter *filter, guint max_length)
{
  g_autofree char *name = NULL;
  g_autofree char *fitted = NULL;

  if (cg_filter_is_by_track (filter))
    return describe_tracks (cg_document_get_aggregate (models->document)->sides[0].profile, filter);
  name = filter->match == CG_MATCH_FUNCTION ? name_function (models, filter)
                                            : g_strdup (cg_path_get_base (filter->text));
  fitted = cg_fit_name (name, max_length);
  return cg_filter_describe_as (filter, fitted);
}

/* Returns a tooltip with the file and module, which tells apart two functions of the same name. */
static char *
describe_function (const CgFunctionKey *function)
{
  g_autoptr (GString) text = g_string_new (function->name);

  if (function->file != NULL)
    g_string_append (g_string_append (text, " · "), cg_path_get_base (function->file));
  if (function->module != NULL)
    g_string_append (g_string_append (text, " · "), cg_path_get_base (function->module));
  return cg_excerpt_for_tooltip (text->str);
}

static void
add_filter_chip (GtkBox *box, const CgModels *models, guint index, guint max_length)
{
  const CgFilter *filter =
      cg_query_get_filter (cg_navigation_get_query (models->navigation), index);
  g_autofree char *description = describe_filter (models, filter, max_length);
  g_autofree char *text = cg_excerpt (description, CG_EXCERPT_NAME);
  g_autofree char *tip = filter->function != NULL ? describe_function (filter->function) : NULL;
  g_autofree char *action = g_strdup_printf ("win.remove-filter(uint32 %u)", index);

  add_text_chip_with_tip (box, text, tip ?: text, action);
}

/* Returns NULL if the limits let everything pass. */
static char *
describe_limits (const CgMetric *metric, gint64 least, gint64 most, CgStyle style)
{
  g_autofree char *from = cg_units_format (metric, least, style);
  g_autofree char *until = cg_units_format (metric, most, style);

  if (most == G_MAXINT64)
    return least > 0 ? g_strconcat ("≥ ", from, NULL) : NULL;
  return least > 0 ? g_strdup_printf ("%s – %s", from, until) : g_strconcat ("≤ ", until, NULL);
}

static void
add_blocks_chip (GtkBox *box, const CgBlockFilter *filter, CgStyle style)
{
  g_autofree char *sizes =
      describe_limits (&cg_bytes_metric, filter->least_size, filter->most_size, style);
  g_autofree char *lifetimes =
      describe_limits (filter->counts_steps ? &cg_count_metric : &cg_time_metric,
                       filter->least_lifetime, filter->most_lifetime, style);
  g_autofree char *text = lifetimes == NULL ? g_strdup_printf (_ ("Size %s"), sizes)
                          : sizes == NULL
                              ? g_strdup_printf (_ ("Lifetime %s"), lifetimes)
                              : g_strdup_printf (_ ("Size %s, lifetime %s"), sizes, lifetimes);

  add_chip (box,
            g_object_new (GTK_TYPE_BUTTON, "label", text, "has-frame", FALSE, "action-name",
                          "win.filter-blocks", NULL),
            text, "win.clear-blocks");
}

/* Many chips in a row would shrink until all read the same. */
static gboolean
needs_list (const CgQuery *query)
{
  return query->filters->len > MAX_FILTERS_IN_ROW;
}

guint
cg_chips_fill_list (GtkBox *list, const CgModels *models)
{
  const CgQuery *query = cg_navigation_get_query (models->navigation);
  guint n_listed = needs_list (query) ? query->filters->len : 0;

  cg_widget_remove_children (list);
  for (guint i = 0; i < n_listed; i++)
    {
      add_filter_chip (list, models, i, MAX_LISTED_CHIP_LENGTH);
      gtk_widget_set_halign (gtk_widget_get_last_child (GTK_WIDGET (list)), GTK_ALIGN_START);
    }
  return n_listed;
}

void
cg_chips_fill (GtkBox *box, const CgModels *models)
{
  CgRange range = cg_navigation_get_range (models->navigation);
  const CgQuery *query = cg_navigation_get_query (models->navigation);
  const CgProfile *profile = cg_document_get_aggregate (models->document)->sides[0].profile;

  cg_widget_remove_children (box);
  if (!cg_range_is_whole (range))
    {
      g_autofree char *text = cg_describe_range (range, profile);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", text, "has-frame", FALSE,
                                        "action-name", "win.edit-range", "tooltip-text",
                                        _ ("Type the Range, or Compare It With Another"), NULL);

      add_chip (box, button, text, "win.clear-range");
    }
  for (guint i = 0; i < query->filters->len && !needs_list (query); i++)
    add_filter_chip (box, models, i, MAX_CHIP_LENGTH);
  if (cg_block_filter_is_set (&query->blocks))
    add_blocks_chip (box, &query->blocks, cg_document_get_style (models->document));
  if (query->hides_idle
      && cg_document_get_profile_set (models->document)->survey.idle_functions.len > 0)
    add_text_chip (box, _ ("No idle time"), "win.hide-idle");
  if (query->hides_system)
    add_text_chip (box, _ ("No system code"), "win.hide-system");
  if (query->merges_inlined)
    add_text_chip (box, _ ("Inlined merged"), "win.merge-inlined");
  if (query->collapses_recursion)
    add_text_chip (box, _ ("Recursion collapsed"), "win.collapse-recursion");
}
