/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/code/cg-code-view.h"

#include "analysis/annotation/cg-assembly-annotation.h"
#include "analysis/annotation/cg-source-annotation.h"
#include "analysis/source/cg-source-file.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-settings.h"
#include "app/views/code/cg-code-pane.h"
#include "app/widgets/cg-chooser.h"
#include "app/widgets/cg-text-bin.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/table/cg-table-columns.h"
#include "base/cg-sandbox.h"
#include "base/cg-text.h"

#include <gtksourceview/gtksource.h>

#define CODE_COLUMNS 100
#define GUTTER_COLUMNS 20

struct _CgCodeView
{
  CgView parent_instance;

  GtkLabel *file_label;
  GtkLabel *verdict;
  GtkWidget *locate_button;
  GtkWidget *editor_button;
  GtkWidget *layouts;
  GtkMenuButton *menu_button;
  GMenuModel *syntax_menu;
  GtkLabel *source_note;
  GtkLabel *assembly_note;
  GtkWidget *sampling_note;
  GtkPaned *paned;
  GtkWidget *source_box;
  GtkWidget *assembly_box;
  CgCodePane *source;
  CgCodePane *assembly;
  GSimpleActionGroup *column_actions;
  gboolean is_sampled;
  CgJobSlot source_job;
  CgJobSlot assembly_job;
  CgCodePane *leader; /* that the other pane has yet to follow, or NULL */
  gboolean wants_even_split;
};

G_DEFINE_FINAL_TYPE (CgCodeView, cg_code_view, CG_TYPE_VIEW)

typedef struct
{
  CgRequest common; /* Its path holds the metrics of the gutter. */
  CgSyntax syntax;
} Request;

static gboolean
has_setting (const char *key, const char *value)
{
  g_autofree char *stored = g_settings_get_string (cg_settings_get (), key);

  return g_str_equal (stored, value);
}

int
cg_code_view_get_wanted_width (GtkWidget *widget)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  int width;

  pango_layout_set_markup (layout, "<tt>0</tt>", -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width * (CODE_COLUMNS + GUTTER_COLUMNS) * (has_setting ("code-layout", "both") ? 1.5 : 1);
}

gboolean
cg_code_view_prepare (void)
{
  static guint n_steps_taken;

  switch (n_steps_taken)
    {
    case 0:
      g_type_class_ref (CG_TYPE_CODE_PANE);
      g_type_class_ref (GTK_SOURCE_TYPE_VIEW);
      break;
    case 1:
      gtk_source_style_scheme_manager_get_scheme_ids (
          gtk_source_style_scheme_manager_get_default ());
      break;
    case 2:
      gtk_source_language_manager_get_language_ids (gtk_source_language_manager_get_default ());
      break;
    default:
      return TRUE;
    }
  n_steps_taken++;
  return FALSE;
}

static void
set_note (GtkLabel *label, const char *text)
{
  g_autofree char *excerpt = cg_excerpt (text ?: "", CG_EXCERPT_PARAGRAPH);

  gtk_label_set_text (label, excerpt);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

/* Code that was inlined from other files follows the function's own, so this goes by the cursor. */
static void
name_file (CgCodeView *self)
{
  const CgAnnotation *annotation = cg_code_pane_get_annotation (self->source);
  const CgEntry *entry = cg_code_pane_get_entry_at_cursor (self->source);
  const char *own_file = annotation != NULL ? annotation->path ?: annotation->file : NULL;
  gboolean is_inlined =
      own_file != NULL && entry != NULL && entry->file != NULL
      && !g_str_equal (cg_path_get_base (entry->file), cg_path_get_base (annotation->file));
  g_autofree char *name = g_filename_display_name (is_inlined ? entry->file : own_file ?: "");
  g_autofree char *text = is_inlined ? g_strdup_printf (_ ("Inlined from %s"), name) : NULL;

  cg_label_set_excerpt (self->file_label, text ?: name);
}

static void
link_panes (CgCodeView *self, gboolean is_scrolled, CgCodePane *leader)
{
  name_file (self);
  if (gtk_widget_get_visible (self->source_box) && gtk_widget_get_visible (self->assembly_box))
    cg_code_pane_follow (leader == self->source ? self->assembly : self->source, leader,
                         is_scrolled);
}

/* Source */

static gpointer
annotate_source (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;

  return cg_source_annotation_new (request->rows, request->function, &request->path,
                                   &request->search, cancellable);
}

/* A few words for the bar, and a sentence for the tooltip or the note. */
static const struct
{
  const char *title;
  const char *reason;
} verdicts[] = {
  [CG_SOURCE_MISSING] = { N_ ("Not found") },
  [CG_SOURCE_CHANGED] = { N_ ("Changed"), N_ ("This file has changed since it was profiled, so its "
                                              "lines are listed without their text.") },
  [CG_SOURCE_DOUBTFUL] = { N_ ("May have changed"),
                           N_ ("This file or its program is newer than the profile. Nothing "
                               "contradicts the costs, but they may belong to other lines.") },
  [CG_SOURCE_SHIFTED] = { N_ ("Changed"),
                          N_ ("This file has changed since it was profiled. The function was found "
                              "in it, and its costs have moved with it.") },
  [CG_SOURCE_UNVERIFIED] = { N_ ("Not verified"),
                             N_ ("Nothing tells whether this is the text that was profiled.") },
  [CG_SOURCE_VERIFIED] = { NULL },
};

static void
describe_source (CgCodeView *self, const CgAnnotation *annotation)
{
  CgSourceState state = annotation->file != NULL ? annotation->state : CG_SOURCE_VERIFIED;
  const char *reason = verdicts[state].reason != NULL ? _ (verdicts[state].reason) : NULL;

  if (state == CG_SOURCE_MISSING && cg_is_sandboxed ())
    reason = _ ("The Flatpak sandbox hides source files outside your home folder. Locate File lets "
                "one in.");
  gtk_label_set_text (self->verdict,
                      verdicts[state].title != NULL ? _ (verdicts[state].title) : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->verdict), reason);
  cg_widget_set_class (self->verdict, "warning", state != CG_SOURCE_UNVERIFIED);
  cg_widget_set_class (self->verdict, "dim-label", state == CG_SOURCE_UNVERIFIED);
  set_note (self->source_note, annotation->file == NULL
                                   ? _ ("The profile has no source lines for this function")
                               : state != CG_SOURCE_UNVERIFIED ? reason
                                                               : NULL);
  gtk_widget_set_visible (self->locate_button, state <= CG_SOURCE_CHANGED);
  gtk_widget_set_visible (self->editor_button, annotation->path != NULL);
}

/* Takes @annotation. Once both panes have theirs, the assembly goes to the source's line, unless
 * the user has come back to a call in the assembly. */
static void
show_annotation (CgCodeView *self, CgCodePane *pane, CgAnnotation *annotation,
                 const CgJobSlot *other_job)
{
  CgCodePlace place = cg_code_pane_set_annotation (pane, annotation);

  if (place == CG_CODE_PLACE_EXIT)
    self->leader = pane;
  else if (place == CG_CODE_PLACE_HOTTEST && self->leader == NULL)
    self->leader = self->source;
  name_file (self);
  if (!cg_job_is_running (other_job) && self->leader != NULL)
    link_panes (self, FALSE, g_steal_pointer (&self->leader));
}

static void
deliver_source (gpointer owner, gpointer annotation, const GError *error)
{
  CgCodeView *self = owner;

  describe_source (self, annotation);
  show_annotation (self, self->source, annotation, &self->assembly_job);
}

static const CgJobKind source_job = { annotate_source, cg_request_clear,
                                      (GDestroyNotify) cg_annotation_free, deliver_source };

static void
on_located (GtkWidget *widget, GStrv paths, gpointer recorded)
{
  g_autofree char *old_folder = NULL;
  g_autofree char *new_folder = NULL;

  cg_source_file_derive_folders (recorded, paths[0], &old_folder, &new_folder);
  if (g_utf8_validate (old_folder, -1, NULL) && g_utf8_validate (new_folder, -1, NULL))
    cg_settings_store ("source-folders", old_folder, g_variant_new_string (new_folder));
}

static void
locate (CgCodeView *self)
{
  const CgAnnotation *annotation = cg_code_pane_get_annotation (self->source);
  char *recorded =
      cg_source_file_anchor (annotation->rows->aggregate->sides[0].profile, annotation->file);

  cg_chooser_run (GTK_WIDGET (self),
                  &(CgChooser){ _ ("Locate Source File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                .chosen = on_located, recorded, g_free });
}

/* Assembly */

typedef struct
{
  CgAnnotation *annotation;
  GString *note;
  gboolean is_sampled;
} Assembly;

static void
assembly_free (gpointer data)
{
  g_autofree Assembly *assembly = data;

  g_clear_pointer (&assembly->annotation, cg_annotation_free);
  g_string_free (assembly->note, TRUE);
}

static gpointer
annotate_assembly (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;
  g_autoptr (CgInstructions) instructions =
      cg_instructions_new (request->aggregate, request->function, &request->search,
                           ((Request *) data)->syntax, cancellable, error);
  Assembly assembly;

  if (instructions == NULL)
    return NULL;
  assembly = (Assembly){ cg_assembly_annotation_new (instructions, &request->path),
                         g_string_new (NULL), instructions->is_sampled };
  if (cg_instructions_are_of_two_builds (instructions))
    g_string_append (assembly.note, _ ("The two sides are not known to be one build, so these are "
                                       "the instructions and costs of After alone."));
  else if (instructions->troubles->len > 0)
    g_string_append (assembly.note, instructions->troubles->pdata[0]);
  return g_memdup2 (&assembly, sizeof assembly);
}

static void
show_sampling_note (CgCodeView *self)
{
  gtk_widget_set_visible (
      self->sampling_note,
      self->is_sampled && g_settings_get_boolean (cg_settings_get (), "explains-sampled-code"));
}

static void
dismiss_sampling_note (CgCodeView *self)
{
  g_settings_set_boolean (cg_settings_get (), "explains-sampled-code", FALSE);
  show_sampling_note (self);
}

static void
deliver_assembly (gpointer owner, gpointer result, const GError *error)
{
  CgCodeView *self = owner;
  Assembly *assembly = result;

  set_note (self->assembly_note, assembly == NULL          ? error->message
                                 : assembly->note->len > 0 ? assembly->note->str
                                                           : NULL);
  self->is_sampled = assembly != NULL && assembly->is_sampled;
  show_sampling_note (self);
  show_annotation (self, self->assembly,
                   assembly != NULL ? g_steal_pointer (&assembly->annotation) : NULL,
                   &self->source_job);
  g_clear_pointer (&assembly, assembly_free);
}

static const CgJobKind assembly_job = { annotate_assembly, cg_request_clear, assembly_free,
                                        deliver_assembly };

/* Loading */

static void
start_job (CgCodeView *self, CgJobSlot *slot, const CgJobKind *kind, CgRowSet *rows)
{
  const CgModels *models = cg_view_get_models (self);
  Request request = { cg_models_new_request (models, rows),
                      has_setting ("assembly-syntax", "intel") ? CG_SYNTAX_INTEL : CG_SYNTAX_ATT };

  request.common.path =
      cg_table_columns_list_metrics (request.common.aggregate, request.common.metric);
  request.common.search = cg_document_dup_code_search (models->document);
  cg_job_start (slot, kind, self, &request);
}

/* A page that has just been made has no width yet, so this may have to wait for its layout. */
static void
split_evenly (CgCodeView *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self->paned));

  if (!self->wants_even_split || width == 0)
    return;
  self->wants_even_split = FALSE;
  gtk_paned_set_position (self->paned, width / 2);
}

/* What the profile lacks is left out, whatever layout was chosen. */
static void
arrange (CgCodeView *self, const CgDetails *details)
{
  const CgProfile *profile = details->lines->aggregate->sides[0].profile;
  gboolean has_source =
      details->line.line > 0 || details->lines->aggregate->n_sides > 1 || !profile->has_addresses;
  gboolean shows_assembly =
      profile->has_addresses && (!has_source || !has_setting ("code-layout", "source"));
  gboolean shows_source =
      !shows_assembly || (has_source && !has_setting ("code-layout", "assembly"));
  g_autoptr (GMenuModel) menu =
      cg_table_columns_new_menu (details->lines, G_ACTION_MAP (self->column_actions));

  if (shows_source && shows_assembly
      && !(gtk_widget_get_visible (self->source_box)
           && gtk_widget_get_visible (self->assembly_box)))
    {
      self->wants_even_split = TRUE;
      split_evenly (self);
    }
  gtk_widget_set_visible (self->source_box, shows_source);
  gtk_widget_set_visible (self->assembly_box, shows_assembly);
  gtk_widget_set_visible (self->layouts, profile->has_addresses && has_source);
  if (shows_assembly)
    g_menu_append_section (G_MENU (menu), _ ("Syntax"), self->syntax_menu);
  if (!gtk_menu_button_get_popover (self->menu_button)
      || !gtk_widget_get_visible (GTK_WIDGET (gtk_menu_button_get_popover (self->menu_button))))
    gtk_menu_button_set_menu_model (self->menu_button, menu);
  gtk_widget_set_visible (GTK_WIDGET (self->menu_button), g_menu_model_get_n_items (menu) > 0);
}

static void
load (CgCodeView *self)
{
  const CgModels *models = cg_view_get_models (self);
  const CgDetails *details = models != NULL ? cg_navigation_get_details (models->navigation) : NULL;

  cg_job_cancel (&self->source_job);
  cg_job_cancel (&self->assembly_job);
  /* The page is about to choose a better function than an automatic one. */
  if (details != NULL && !cg_navigation_get_selection (models->navigation)->is_automatic)
    {
      arrange (self, details);
      start_job (self, &self->source_job, &source_job, details->lines);
      if (gtk_widget_get_visible (self->assembly_box))
        start_job (self, &self->assembly_job, &assembly_job, NULL);
    }
}

static void
cg_code_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  if (changes
      & (CG_CHANGE_DETAILS | CG_CHANGE_SELECTION | CG_CHANGE_FUNCTIONS | CG_CHANGE_LOOKS
         | CG_CHANGE_COLUMNS))
    load (CG_CODE_VIEW (view));
}

static void
on_setting_changed (CgCodeView *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    load (self);
}

static gboolean
cg_code_view_obey (CgView *view, CgViewCommand command)
{
  CgCodeView *self = CG_CODE_VIEW (view);

  return command == CG_COMMAND_FOCUS
         && gtk_widget_grab_focus (GTK_WIDGET (
             gtk_widget_get_visible (self->source_box) ? self->source : self->assembly));
}

static void
cg_code_view_dispose (GObject *object)
{
  CgCodeView *self = CG_CODE_VIEW (object);

  cg_job_cancel (&self->source_job);
  cg_job_cancel (&self->assembly_job);
  g_clear_object (&self->column_actions);
  G_OBJECT_CLASS (cg_code_view_parent_class)->dispose (object);
}

static void
cg_code_view_class_init (CgCodeViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_code_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_code_view_update;
  CG_VIEW_CLASS (class)->obey = cg_code_view_obey;
  g_type_ensure (CG_TYPE_CODE_PANE);
  g_type_ensure (CG_TYPE_TEXT_BIN);
  cg_view_class_set_template (class, "views/code/cg-code-view");
  CG_BIND (class, CgCodeView, file_label);
  CG_BIND (class, CgCodeView, verdict);
  CG_BIND (class, CgCodeView, locate_button);
  CG_BIND (class, CgCodeView, editor_button);
  CG_BIND (class, CgCodeView, layouts);
  CG_BIND (class, CgCodeView, menu_button);
  CG_BIND (class, CgCodeView, syntax_menu);
  CG_BIND (class, CgCodeView, source_note);
  CG_BIND (class, CgCodeView, assembly_note);
  CG_BIND (class, CgCodeView, sampling_note);
  CG_BIND (class, CgCodeView, paned);
  CG_BIND (class, CgCodeView, source_box);
  CG_BIND (class, CgCodeView, assembly_box);
  CG_BIND (class, CgCodeView, source);
  CG_BIND (class, CgCodeView, assembly);
  CG_BIND_CALLBACK (class, locate);
  CG_BIND_CALLBACK (class, dismiss_sampling_note);
}

static void
cg_code_view_init (CgCodeView *self)
{
  static const char *const keys[] = { "code-layout", "assembly-syntax" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (self->paned, "notify::max-position", G_CALLBACK (split_evenly), self,
                           G_CONNECT_SWAPPED);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (cg_settings_get (), keys[i]);

      g_action_map_add_action (G_ACTION_MAP (actions), action);
      g_signal_connect_object (action, "notify::state", G_CALLBACK (on_setting_changed), self,
                               G_CONNECT_SWAPPED);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "code", G_ACTION_GROUP (actions));
  self->column_actions = g_simple_action_group_new ();
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table",
                                  G_ACTION_GROUP (self->column_actions));
  g_signal_connect_swapped (self->source, "place-changed", G_CALLBACK (link_panes), self);
  g_signal_connect_swapped (self->assembly, "place-changed", G_CALLBACK (link_panes), self);
  g_signal_connect_object (cg_settings_get (), "changed::source-folders",
                           G_CALLBACK (on_setting_changed), self, G_CONNECT_SWAPPED);
}
