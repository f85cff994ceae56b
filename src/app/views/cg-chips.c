#include "app/views/cg-chips.h"

#include "analysis/cg-tracks.h"
#include "app/cg-excerpt.h"
#include "app/cg-widgets.h"
#include "base/cg-text.h"
#include "export/cg-describe.h"
#include "symbols/cg-fit-name.h"
#include "symbols/cg-short-name.h"

#define MAX_CHIP_LENGTH 28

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

static void
add_text_chip (GtkBox *box, const char *text, const char *removing_action)
{
  add_chip (box, gtk_label_new (text), text, removing_action);
}

static char *
describe_filter (const CgProfile *profile, const CgFilter *filter)
{
  g_autofree char *name = NULL;
  g_autofree char *fitted = NULL;

  for (CgTrackId track = 0; cg_filter_is_by_track (filter) && track < profile->tracks.len; track++)
    if (cg_track_matches (profile, track, filter->kind, filter->text))
      return cg_track_describe (profile, track, filter->kind, filter->text);
  if (cg_filter_is_by_track (filter))
    return g_strdup (filter->text);

  name = filter->match == CG_MATCH_NAME ? cg_short_name (filter->text, CG_NAME_SHORTEST)
                                        : g_strdup (cg_path_get_base (filter->text));
  fitted = cg_fit_name (name, MAX_CHIP_LENGTH);
  return g_strdup_printf (filter->kind == CG_FILTER_FOCUS     ? _ ("Focus: %s")
                          : filter->kind == CG_FILTER_EXCLUDE ? _ ("Exclude: %s")
                                                              : _ ("Charged to caller: %s"),
                          fitted);
}

void
cg_chips_fill (GtkBox *box, const CgState *state)
{
  const CgQuery *query = state->spot->query;
  const CgProfile *profile = state->merged->sides[0].profile;

  cg_widget_remove_children (box);
  if (!cg_range_is_whole (cg_state_get_range (state)))
    {
      g_autofree char *text = cg_describe_range (cg_state_get_range (state), profile);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", text, "has-frame", FALSE,
                                        "action-name", "win.edit-range", "tooltip-text",
                                        _ ("Type the Range, or Compare It With Another"), NULL);

      add_chip (box, button, text, "win.clear-range");
    }
  for (guint i = 0; i < query->filters->len; i++)
    {
      g_autofree char *description = describe_filter (profile, cg_query_get_filter (query, i));
      g_autofree char *text = cg_excerpt (description, CG_EXCERPT_NAME);
      g_autofree char *action = g_strdup_printf ("win.remove-filter(uint32 %u)", i);

      add_text_chip (box, text, action);
    }
  if (query->hides_system)
    add_text_chip (box, _ ("No system code"), "win.hide-system");
  if (query->merges_inlined)
    add_text_chip (box, _ ("Inlined merged"), "win.merge-inlined");
  if (query->collapses_recursion)
    add_text_chip (box, _ ("Recursion collapsed"), "win.collapse-recursion");
}
