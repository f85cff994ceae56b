/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/source/cg-source-view.h"

#include "analysis/code/cg-source-file.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-installation.h"
#include "app/state/cg-models.h"
#include "app/state/cg-settings.h"
#include "app/views/source/cg-cost-gutter.h"
#include "app/widgets/cg-chooser.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"

#define CURSOR_HEIGHT 0.35 /* where the cursor is scrolled to, as a share of the view's height */

struct _CgSourceView
{
  CgView parent_instance;

  GtkLabel *file_label;
  GtkLabel *remark;
  GtkWidget *locate_button;
  GtkWidget *editor_button;
  GtkWidget *sandbox_note;
  GtkTextView *text_view;
  CgCanvas *ticks;
  GtkTextBuffer *buffer;
  GtkTextTag *aside_tag; /* marks text that is not part of the file */
  CgSourceText text;
  CgJobSlot job;
  guint scroll_source;
};

G_DEFINE_FINAL_TYPE (CgSourceView, cg_source_view, CG_TYPE_VIEW)

/* The buffer */

static char *
describe_entry (CgSourceView *self, const CgEntry *entry)
{
  g_autofree char *name = NULL;
  g_autofree char *count = NULL;

  if (entry->kind == CG_ENTRY_GAP)
    return g_strdup ("⋯");
  if (entry->kind == CG_ENTRY_SECTION)
    {
      name = cg_excerpt (entry->text, CG_EXCERPT_NAME);
      return g_strdup_printf (_ ("Inlined from %s"), name);
    }
  name = cg_document_dup_name (cg_view_get_models (self)->document,
                               self->text.annotation->lines->aggregate, entry->callee);
  count = cg_units_format (&cg_count_metric, entry->calls, CG_STYLE_PLAIN);
  if (entry->calls <= 0)
    return g_strconcat ("    ↳ ", name, NULL);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "    ↳ %s, %s call", "    ↳ %s, %s calls", entry->calls), name,
      count);
}

/* The text buffer treats a carriage return and a paragraph separator as line breaks. They become
 * blanks, or every later cost would stand beside the wrong line. */
static void
append_as_one_line (GString *run, const char *text)
{
  g_autoptr (GString) line = g_string_new (text);

  g_string_replace (line, "\r", " ", 0);
  g_string_replace (line, "\u2029", " ", 0);
  g_string_append (run, line->str);
}

/* @tag may be NULL. */
static void
flush_run (CgSourceView *self, GtkTextIter *iter, GString *run, GtkTextTag *tag)
{
  gtk_text_buffer_insert_with_tags (self->buffer, iter, run->str, run->len, tag, NULL);
  g_string_truncate (run, 0);
}

/* Inserts the entries from @first to before @end, except those that are folded away. They go after
 * the line @after, which is -1 for an empty buffer. */
static void
insert_entries (CgSourceView *self, int after, guint32 first, guint32 end)
{
  const CgEntry *entries = self->text.annotation->entries.data;
  g_autoptr (GString) run = g_string_new (NULL);
  g_auto (CgIds) lines = { 0 };
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, MAX (after, 0));
  if (!gtk_text_iter_ends_line (&iter))
    gtk_text_iter_forward_to_line_end (&iter);
  for (int line = 0; line <= after; line++)
    cg_vec_push (&lines, self->text.entries.data[line]);

  for (guint32 i = first; i < end; i += 1 + (self->text.is_open[i] ? 0 : entries[i].n_below))
    {
      g_autofree char *aside =
          entries[i].kind != CG_ENTRY_LINE ? describe_entry (self, &entries[i]) : NULL;

      g_string_append (run, lines.len > 0 ? "\n" : "");
      cg_vec_push (&lines, i);
      if (aside != NULL)
        flush_run (self, &iter, run, NULL);
      append_as_one_line (run, aside ?: entries[i].text);
      if (aside != NULL)
        flush_run (self, &iter, run, self->aside_tag);
    }
  flush_run (self, &iter, run, NULL);

  for (gsize line = after + 1; line < self->text.entries.len; line++)
    cg_vec_push (&lines, self->text.entries.data[line]);
  cg_ids_assign (&self->text.entries, &lines);
}

static void
remove_entries (CgSourceView *self, guint after, guint32 end)
{
  CgIds *lines = &self->text.entries;
  gsize last = after;
  GtkTextIter bounds[2];

  while (last + 1 < lines->len && lines->data[last + 1] < end)
    last++;
  for (guint i = 0; i < 2; i++)
    {
      gtk_text_buffer_get_iter_at_line (self->buffer, &bounds[i], i == 0 ? after : last);
      if (!gtk_text_iter_ends_line (&bounds[i]))
        gtk_text_iter_forward_to_line_end (&bounds[i]);
    }
  gtk_text_buffer_delete (self->buffer, &bounds[0], &bounds[1]);
  memmove (lines->data + after + 1, lines->data + last + 1,
           (lines->len - last - 1) * sizeof *lines->data);
  lines->len -= last - after;
}

/* The text view scrolls before it has measured the lines above the target, and so falls short. This
 * corrects the position, at a lower priority than that of the measuring. */
static gboolean
finish_scroll (gpointer data)
{
  CgSourceView *self = data;
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->text_view));
  GtkTextIter iter;
  int y;

  if (gtk_adjustment_get_page_size (scroll) == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    return G_SOURCE_CONTINUE;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  gtk_text_view_get_line_yrange (self->text_view, &iter, &y, NULL);
  gtk_adjustment_set_value (scroll, y - gtk_adjustment_get_page_size (scroll) * CURSOR_HEIGHT);
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

static void
move_to (CgSourceView *self, guint line)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, line);
  gtk_text_buffer_place_cursor (self->buffer, &iter);
  gtk_text_view_scroll_to_mark (self->text_view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE,
                                0, CURSOR_HEIGHT);
  if (self->scroll_source == 0)
    self->scroll_source = g_timeout_add_full (G_PRIORITY_LOW, 20, finish_scroll, self, NULL);
}

static void
activate_line (CgSourceView *self, GtkTextIter *iter)
{
  CgModels *models = cg_view_get_models (self);
  guint line = gtk_text_iter_get_line (iter);
  const CgEntry *entry = cg_source_text_get (&self->text, line);
  guint32 index = entry != NULL ? self->text.entries.data[line] : 0;

  if (entry != NULL && entry->kind == CG_ENTRY_CALL
      && cg_document_is_about (models->document, self->text.annotation->lines->aggregate))
    {
      CgViewState *view_state = cg_navigation_edit (models->navigation);

      cg_view_state_select (view_state, entry->callee);
      cg_navigation_go (models->navigation, view_state);
    }
  else if (entry != NULL && entry->n_below > 0)
    {
      self->text.is_open[index] = !self->text.is_open[index];
      if (self->text.is_open[index])
        insert_entries (self, line, index + 1, index + 1 + entry->n_below);
      else
        remove_entries (self, line, index + 1 + entry->n_below);
      gtk_text_buffer_get_iter_at_line (self->buffer, iter, line);
      gtk_text_buffer_place_cursor (self->buffer, iter);
      gtk_widget_queue_draw (GTK_WIDGET (self->ticks));
    }
}

static gboolean
on_key (CgSourceView *self, guint key)
{
  GtkTextIter iter;

  if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  activate_line (self, &iter);
  return GDK_EVENT_STOP;
}

/* The hot lines, beside the scrollbar */

static void
draw_ticks (gpointer owner, const CgPainter *painter)
{
  const CgSourceText *text = &((CgSourceView *) owner)->text;
  float line_height = MIN (painter->height / MAX (text->entries.len, 1), painter->line_height);

  for (guint line = 0; line < text->entries.len; line++)
    {
      double share = (double) cg_magnitude (cg_source_text_get (text, line)->cost)
                     / MAX (text->annotation->total, 1);

      if (share >= 0.01)
        cg_paint_rect (
            painter,
            cg_faded (cg_rgba (cg_palette_band (painter->scheme, 1)), MIN (0.4 + share * 2, 1)), 1,
            line * line_height, painter->width - 2, 3);
    }
}

static gboolean
click_ticks (gpointer owner, double x, double y, int n_presses)
{
  CgSourceView *self = owner;

  move_to (self, y / gtk_widget_get_height (GTK_WIDGET (self->ticks)) * self->text.entries.len);
  return FALSE;
}

static const CgCanvasHandlers tick_handlers = { draw_ticks, .click = click_ticks };

/* Loading */

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;

  return cg_annotation_new (request->rows, request->function, request->metric,
                            (const char *const *) request->folders);
}

/* Whether the selected function exists only in the base. A comparison shows the source of the After
 * side, so it then has none to show. */
static gboolean
is_gone (const CgModels *models)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);

  return details != NULL && details->row != CG_NONE
         && cg_aggregate_is_comparison (cg_document_get_aggregate (models->document))
         && !(details->rows->flags[details->row] & CG_ROW_AFTER);
}

static void
describe_file (CgSourceView *self, const CgAnnotation *annotation)
{
  g_autofree char *name = annotation->file != NULL
                              ? g_filename_display_name (annotation->path ?: annotation->file)
                              : NULL;
  gboolean is_missing = annotation->file != NULL && annotation->path == NULL;

  cg_label_set_excerpt (self->file_label,
                        name
                            ?: is_gone (cg_view_get_models (self))
                               ? _ ("The function is gone; choose Before to see its source")
                               : _ ("The profile has no source lines for this function"));
  gtk_label_set_text (self->remark, is_missing             ? _ ("Not found")
                                    : annotation->is_newer ? _ ("Changed since it was profiled")
                                                           : "");
  gtk_widget_set_visible (self->locate_button, is_missing);
  gtk_widget_set_visible (self->editor_button, annotation->path != NULL);
  gtk_widget_set_visible (self->sandbox_note, is_missing && cg_installation_is_sandboxed ());
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      annotation->path != NULL ? gtk_source_language_manager_guess_language (
          gtk_source_language_manager_get_default (), annotation->path, NULL)
                               : NULL);
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  CgSourceView *self = owner;
  CgAnnotation *annotation = result;

  gtk_text_buffer_set_text (self->buffer, "", 0);
  cg_job_clear (&self->text.annotation, cg_annotation_free);
  g_free (self->text.is_open);
  self->text.annotation = annotation;
  self->text.is_open = cg_bulk_new0 (guint8, annotation->entries.len);
  self->text.entries.len = 0;
  describe_file (self, annotation);

  for (guint32 i = 0; i < annotation->entries.len; i++)
    self->text.is_open[i] =
        i <= annotation->hottest && annotation->hottest <= i + annotation->entries.data[i].n_below;
  insert_entries (self, -1, 0, annotation->entries.len);
  for (guint line = 0; line < self->text.entries.len; line++)
    if (self->text.entries.data[line] == annotation->hottest)
      move_to (self, line);
  gtk_widget_queue_draw (GTK_WIDGET (self->ticks));
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_annotation_free,
                               deliver };

static void
load (CgSourceView *self)
{
  const CgModels *models = cg_view_get_models (self);
  CgRequest request;

  if (models == NULL || cg_navigation_get_details (models->navigation) == NULL)
    return;
  request = cg_models_new_request (models, cg_navigation_get_details (models->navigation)->lines);
  request.folders = cg_settings_get_source_folders ();
  cg_job_start (&self->job, &job, self, &request);
}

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
locate (CgSourceView *self)
{
  const CgAnnotation *annotation = self->text.annotation;
  char *recorded =
      cg_source_file_anchor (annotation->lines->aggregate->sides[0].profile, annotation->file);

  cg_chooser_run (GTK_WIDGET (self),
                  &(CgChooser){ _ ("Locate Source File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                .chosen = on_located, recorded, g_free });
}

static void
cg_source_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgSourceView *self = CG_SOURCE_VIEW (view);

  if (changes & CG_CHANGE_LOOKS)
    {
      const char *scheme = adw_style_manager_get_dark (adw_style_manager_get_default ())
                               ? "Adwaita-dark"
                               : "Adwaita";

      gtk_source_buffer_set_style_scheme (
          GTK_SOURCE_BUFFER (self->buffer),
          gtk_source_style_scheme_manager_get_scheme (
              gtk_source_style_scheme_manager_get_default (), scheme));
      self->text.style = cg_document_get_style (models->document);
    }
  if (changes & CG_CHANGE_DETAILS)
    load (self);
}

static gboolean
cg_source_view_obey (CgView *view, CgViewCommand command)
{
  return command == CG_COMMAND_FOCUS
         && gtk_widget_grab_focus (GTK_WIDGET (CG_SOURCE_VIEW (view)->text_view));
}

static void
cg_source_view_dispose (GObject *object)
{
  CgSourceView *self = CG_SOURCE_VIEW (object);

  cg_job_cancel (&self->job);
  g_clear_handle_id (&self->scroll_source, g_source_remove);
  G_OBJECT_CLASS (cg_source_view_parent_class)->dispose (object);
  cg_job_clear (&self->text.annotation, cg_annotation_free);
  cg_vec_clear (&self->text.entries);
  g_clear_pointer (&self->text.is_open, g_free);
}

static void
cg_source_view_class_init (CgSourceViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_source_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_source_view_update;
  CG_VIEW_CLASS (class)->obey = cg_source_view_obey;
  gtk_source_init ();
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/source/cg-source-view");
  CG_BIND (class, CgSourceView, file_label);
  CG_BIND (class, CgSourceView, remark);
  CG_BIND (class, CgSourceView, locate_button);
  CG_BIND (class, CgSourceView, editor_button);
  CG_BIND (class, CgSourceView, sandbox_note);
  CG_BIND (class, CgSourceView, text_view);
  CG_BIND (class, CgSourceView, ticks);
  CG_BIND_CALLBACK (class, locate);
}

static void
cg_source_view_init (CgSourceView *self)
{
  GtkSourceGutterRenderer *gutter = cg_cost_gutter_new (&self->text);
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  /* Code runs to the right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self->text_view), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->text_view)), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->ticks)), GTK_TEXT_DIR_LTR);
  self->buffer = gtk_text_view_get_buffer (self->text_view);
  self->aside_tag = gtk_text_buffer_create_tag (self->buffer, NULL, "style", PANGO_STYLE_ITALIC,
                                                "family", "Sans", "paragraph-background-rgba",
                                                &(GdkRGBA){ 0.2F, 0.5F, 0.9F, 0.12F }, NULL);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (self->buffer), FALSE);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->text_view), GTK_TEXT_WINDOW_LEFT), gutter,
      0);
  g_signal_connect_swapped (gutter, "activate", G_CALLBACK (activate_line), self);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->text_view), keys);
  cg_canvas_set_handlers (self->ticks, &tick_handlers, self);
  gtk_widget_set_focusable (GTK_WIDGET (self->ticks), FALSE);
  g_signal_connect_object (cg_settings_get (), "changed::source-folders", G_CALLBACK (load), self,
                           G_CONNECT_SWAPPED);
}
