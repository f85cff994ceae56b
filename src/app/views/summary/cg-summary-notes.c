/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-notes.h"

#include "analysis/query/cg-suppressions.h"
#include "analysis/rows/cg-column.h"
#include "app/widgets/cg-widgets.h"
#include "report/cg-describe.h"

#define MAX_ROWS 50

typedef struct
{
  char *text;
  char *value;
  CgFunctionId cycle; /* a member of the cycle that the note links to, or CG_NONE */
} Note;

static void
note_clear (gpointer note)
{
  g_free (((Note *) note)->text);
  g_free (((Note *) note)->value);
}

static GArray *
notes_new (void)
{
  GArray *notes = g_array_new (FALSE, FALSE, sizeof (Note));

  g_array_set_clear_func (notes, note_clear);
  return notes;
}

/* Takes @value. */
static void
add_note (GArray *notes, const char *text, char *value)
{
  g_array_append_vals (notes, &(Note){ g_strdup (text), value, CG_NONE }, 1);
}

/* Most sections are never expanded, so their rows are made only when that happens. */
static void
fill_section (AdwExpanderRow *section, GParamSpec *spec, GArray *notes)
{
  for (guint i = 0; i < MIN (notes->len, MAX_ROWS); i++)
    {
      const Note *note = &g_array_index (notes, Note, i);
      GtkWidget *text = cg_label_new (note->text, NULL, CG_LABEL_WRAPS);
      GtkWidget *value = cg_label_new (note->value, "dim-label", CG_LABEL_NUMBER | CG_LABEL_WRAPS);
      GtkWidget *row =
          g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child",
                        cg_box_new (GTK_ORIENTATION_HORIZONTAL, 18, text, value, NULL), NULL);

      g_autofree char *label = g_strjoin (", ", gtk_label_get_text (GTK_LABEL (text)),
                                          gtk_label_get_text (GTK_LABEL (value)), NULL);

      cg_widget_set_label (row, label);
      gtk_widget_set_hexpand (text, TRUE);
      gtk_label_set_max_width_chars (GTK_LABEL (value), 70);
      gtk_widget_add_css_class (row, "note");
      if (note->cycle != CG_NONE)
        gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "u", note->cycle);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (row),
                                      note->cycle != CG_NONE ? "win.show-cycle" : NULL);
      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), note->cycle != CG_NONE);
      adw_expander_row_add_row (section, row);
    }
  if (notes->len > MAX_ROWS)
    adw_expander_row_add_row (
        section, cg_label_take (g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "And %u more",
                                                              "And %u more", notes->len - MAX_ROWS),
                                                 notes->len - MAX_ROWS),
                                "dim-label note", CG_LABEL_PLAIN));
  g_array_set_size (notes, 0);
}

static void
free_notes (gpointer notes, GClosure *closure)
{
  g_array_unref (notes);
}

/* Takes ownership of @notes and @gist. The gist stands beside the title; if it is NULL, the number
 * of notes does. A section without notes is left out, and NULL is returned for it. */
static AdwExpanderRow *
add_section (GtkListBox *list, const char *title, char *gist, GArray *notes)
{
  GtkWidget *section;

  if (notes->len == 0)
    {
      g_array_unref (notes);
      g_free (gist);
      return NULL;
    }
  section = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", title, NULL);
  cg_widget_set_label (section, title);
  adw_expander_row_add_action (
      ADW_EXPANDER_ROW (section),
      cg_label_take (gist ?: g_strdup_printf ("%u", notes->len), "dim-label", CG_LABEL_NUMBER));
  g_signal_connect_data (section, "notify::expanded", G_CALLBACK (fill_section), notes, free_notes,
                         0);
  gtk_list_box_append (list, section);
  return ADW_EXPANDER_ROW (section);
}

static void
add_cycles (GtkListBox *list, const CgFootnotes *footnotes, CgStyle style)
{
  const CgIds sorted = footnotes->cycle_order;
  GArray *notes = notes_new ();

  for (gsize i = 0; i < sorted.len; i++)
    {
      add_note (notes, footnotes->cycles->labels->pdata[sorted.data[i]],
                cg_describe_row (footnotes->cycles, sorted.data[i], footnotes->metric, style));
      g_array_index (notes, Note, i).cycle = footnotes->cycles->functions[sorted.data[i]];
    }
  add_section (list, _ ("Cycles of Recursion"), NULL, notes);
}

static void
add_suppressions (GtkListBox *list, const GArray *rules, CgStyle style)
{
  GArray *notes = notes_new ();
  guint64 total = 0;

  for (guint i = 0; rules != NULL && i < rules->len; i++)
    {
      const CgSuppression *rule = &g_array_index (rules, CgSuppression, i);
      g_autofree char *text = g_strdup_printf (rule->origin == CG_SUPPRESSION_USER ? "leak:%s"
                                               : rule->origin == CG_SUPPRESSION_EMBEDDED
                                                   ? _ ("leak:%s (from the recording)")
                                                   : _ ("leak:%s (built in)"),
                                               rule->pattern);

      total += rule->bytes;
      if (rule->bytes != 0 || rule->origin == CG_SUPPRESSION_USER)
        add_note (notes, text, cg_units_format (&cg_bytes_metric, rule->bytes, style));
    }
  add_section (list, _ ("Suppressed Leaks"), cg_units_format (&cg_bytes_metric, total, style),
               notes);
}

static void
add_unnamed (GtkListBox *list, const CgFootnotes *footnotes, gboolean are_missing)
{
  gint64 whole =
      cg_aggregate_get_whole (footnotes->functions->aggregate, CG_AFTER, footnotes->metric);
  GArray *notes = notes_new ();
  AdwExpanderRow *section;
  guint64 total = 0;

  for (guint i = 0; i < footnotes->unnamed->len; i++)
    {
      const CgUnnamed *unnamed = &g_array_index (footnotes->unnamed, CgUnnamed, i);
      g_autofree char *share = cg_units_format_percent (unnamed->cost, whole, CG_STYLE_PLAIN);

      if ((unnamed->missing != NULL) != are_missing)
        continue;
      add_note (notes, unnamed->module ?: _ ("Unknown Module"),
                are_missing ? g_strdup_printf ("%s · %s",
                                               cg_describe_missing_binary (unnamed->missing), share)
                            : g_strdup (share));
      total += unnamed->cost;
    }
  section = add_section (list, are_missing ? _ ("Missing Binaries") : _ ("Code Without Symbols"),
                         cg_units_format_percent (total, whole, CG_STYLE_PLAIN), notes);
  if (section != NULL && are_missing)
    adw_expander_row_add_action (section, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Locate…"),
                                                        "action-name", "win.locate-binaries",
                                                        "valign", GTK_ALIGN_CENTER, NULL));
}

static void
add_pairings (GArray *notes, const CgPairing *pairings, gsize n_pairings)
{
  for (gsize i = 0; i < n_pairings; i++)
    add_note (notes, pairings[i].before,
              i < MAX_ROWS ? g_strconcat ("→ ", pairings[i].after, NULL) : NULL);
}

static void
add_file (GtkListBox *list, const CgProfile *profile, const char *title)
{
  GArray *notes = notes_new ();

  for (guint i = 0; i < MIN (profile->paths->len, MAX_ROWS / 2); i++)
    add_note (notes, _ ("File"), cg_profile_dup_run_name (profile, i, TRUE));
  if (profile->command != CG_NO_STRING)
    add_note (notes, _ ("Command"), g_strdup (cg_profile_string (profile, profile->command)));
  for (gsize i = 0; i < profile->facts.len; i++)
    add_note (notes, cg_profile_string (profile, profile->facts.data[i].label),
              g_strdup (cg_profile_string (profile, profile->facts.data[i].value)));
  add_section (list, title, g_strdup (profile->format_title), notes);
}

void
cg_summary_notes_fill (GtkListBox *list, const CgFootnotes *footnotes, const CgModels *models)
{
  CgStyle style = cg_document_get_style (models->document);
  const CgAggregate *aggregate = footnotes->functions->aggregate;
  GArray *warnings = notes_new ();
  GArray *pairings = notes_new ();

  for (guint i = 0; i < aggregate->warnings->len; i++)
    add_note (warnings, aggregate->warnings->pdata[i], NULL);
  add_pairings (pairings, aggregate->profile_set->paired_modules.data,
                aggregate->profile_set->paired_modules.len);
  add_pairings (pairings, aggregate->profile_set->paired_functions.data,
                aggregate->profile_set->paired_functions.len);

  cg_widget_remove_children (list);
  add_section (list, _ ("Warnings"), NULL, warnings);
  add_cycles (list, footnotes, style);
  add_suppressions (list, aggregate->sides[0].stack_costs.suppressions, style);
  add_unnamed (list, footnotes, TRUE);
  add_unnamed (list, footnotes, FALSE);
  add_section (list, _ ("Taken as the Same"), NULL, pairings);
  add_file (list, aggregate->sides[0].profile, _ ("File Details"));
  if (cg_aggregate_is_comparison (aggregate)
      && aggregate->sides[CG_BEFORE].profile != aggregate->sides[CG_AFTER].profile)
    add_file (list, aggregate->sides[CG_BEFORE].profile, _ ("File Details of the Base"));
}
