/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/code/cg-code-pane.h"

#include "app/views/code/cg-code-buffer.h"
#include "app/widgets/cg-view.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "base/cg-text.h"

#define CURSOR_HEIGHT 0.35 /* where a line is scrolled to, as a share of the view's height */

/* The entry at which the user left a function, by following a call. */
typedef struct
{
  guint64 number;
  guint32 line;
  CgFunctionId callee;
} Exit;

struct _CgCodePane
{
  AdwBin parent_instance;

  CgCanvas *titles;
  GtkTextView *text_view;
  CgCanvas *ticks;
  CgCostGutter *gutter;
  GtkEventController *pointer;
  CgCodeBuffer text;
  char *subject;     /* names the function and the metric of the annotation */
  GHashTable *exits; /* by subject, until the user has returned there */
  GtkTextMark *scroll_mark;
  guint scroll_source;
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (CgCodePane, cg_code_pane, ADW_TYPE_BIN)

static guint place_changed_signal;

static GtkAdjustment *
get_scroll (CgCodePane *self)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->text_view));
}

static guint
get_cursor_line (CgCodePane *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->text.buffer, &iter,
                                    gtk_text_buffer_get_insert (self->text.buffer));
  return gtk_text_iter_get_line (&iter);
}

/* Moving */

/* The text view scrolls before it has measured the lines above the target, and so falls short. This
 * corrects the position, at a lower priority than that of the measuring. */
static gboolean
finish_scroll (gpointer data)
{
  CgCodePane *self = data;
  GtkAdjustment *scroll = get_scroll (self);
  GtkTextIter iter;
  int y;

  if (gtk_adjustment_get_page_size (scroll) == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    return G_SOURCE_CONTINUE;
  gtk_text_buffer_get_iter_at_mark (self->text.buffer, &iter, self->scroll_mark);
  gtk_text_view_get_line_yrange (self->text_view, &iter, &y, NULL);
  gtk_adjustment_set_value (scroll, y - gtk_adjustment_get_page_size (scroll) * CURSOR_HEIGHT);
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

static void
scroll_to (CgCodePane *self, guint line)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->text.buffer, &iter, line);
  gtk_text_buffer_move_mark (self->text.buffer, self->scroll_mark, &iter);
  if (self->scroll_source == 0)
    self->scroll_source = g_timeout_add_full (G_PRIORITY_LOW, 10, finish_scroll, self, NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->ticks));
}

static void
place_cursor (CgCodePane *self, guint line)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->text.buffer, &iter, line);
  gtk_text_buffer_place_cursor (self->text.buffer, &iter);
}

static void
move_to (CgCodePane *self, guint line)
{
  scroll_to (self, line);
  place_cursor (self, line);
}

static void
move_to_address (CgCodePane *self, guint64 address)
{
  const CgAnnotation *annotation = self->text.code.annotation;

  for (guint32 i = 0; i < annotation->entries.len; i++)
    if (annotation->entries.data[i].kind == CG_ENTRY_INSTRUCTION
        && annotation->entries.data[i].number == address)
      {
        move_to (self, cg_code_buffer_reveal (&self->text, i));
        return;
      }
}

/* Follows a call or a jump, or else folds or unfolds. */
static void
activate_line (CgCodePane *self, guint line)
{
  CgModels *models = cg_view_get_models (self);
  const CgEntry *entry = cg_shown_code_get (&self->text.code, line);

  if (entry == NULL)
    return;
  if (entry->callee != CG_NONE
      && cg_document_is_about (models->document, self->text.code.annotation->rows->aggregate))
    {
      CgViewState *view_state = cg_navigation_edit (models->navigation);

      if (self->subject != NULL)
        g_hash_table_insert (
            self->exits, g_strdup (self->subject),
            g_memdup2 (&(Exit){ entry->number, entry->line, entry->callee }, sizeof (Exit)));
      cg_view_state_select (view_state, entry->callee);
      cg_navigation_go (models->navigation, view_state);
    }
  else if (entry->target != 0)
    move_to_address (self, entry->target);
  else if (entry->n_below > 0)
    {
      cg_code_buffer_toggle (&self->text, line);
      place_cursor (self, line);
      gtk_widget_queue_draw (GTK_WIDGET (self->ticks));
    }
}

static void
on_gutter_activated (CgCodePane *self, const GtkTextIter *iter)
{
  activate_line (self, gtk_text_iter_get_line (iter));
}

static gboolean
on_key (CgCodePane *self, guint key)
{
  if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  activate_line (self, get_cursor_line (self));
  return GDK_EVENT_STOP;
}

/* A screen reader speaks the text, and cannot see the gutter. */
static void
on_cursor_moved (CgCodePane *self)
{
  const CgEntry *entry =
      self->is_filling ? NULL : cg_shown_code_get (&self->text.code, get_cursor_line (self));
  g_autofree char *costs =
      entry != NULL ? cg_shown_code_describe_costs (&self->text.code, entry) : NULL;

  if (entry == NULL)
    return;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->text_view),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, costs ?: "", -1);
  g_signal_emit (self, place_changed_signal, 0, FALSE);
}

/* Only the pane under the pointer leads, or the two would push each other along. */
static void
on_scrolled (CgCodePane *self)
{
  if (self->scroll_source == 0 && !self->is_filling
      && gtk_event_controller_motion_contains_pointer (GTK_EVENT_CONTROLLER_MOTION (self->pointer)))
    g_signal_emit (self, place_changed_signal, 0, TRUE);
}

static guint
find_line_at (CgCodePane *self, double y)
{
  GtkTextIter iter;

  gtk_text_view_get_line_at_y (self->text_view, &iter,
                               gtk_adjustment_get_value (get_scroll (self)) + y, NULL);
  return gtk_text_iter_get_line (&iter);
}

static gboolean
on_query_tooltip (CgCodePane *self, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
  const CgEntry *entry = cg_shown_code_get (&self->text.code, find_line_at (self, y));
  g_autofree char *costs =
      entry != NULL ? cg_shown_code_describe_costs (&self->text.code, entry) : NULL;

  gtk_tooltip_set_text (tooltip, costs);
  return costs != NULL;
}

/* Following the other pane */

/* The profile and the binary may spell a path differently. */
static gboolean
is_same_place (const CgEntry *a, const CgEntry *b)
{
  return a->line > 0 && a->line == b->line
         && g_strcmp0 (cg_path_get_base (a->file), cg_path_get_base (b->file)) == 0;
}

/* The costliest entry of the source line of @wanted, or CG_NONE. */
static guint32
find_counterpart (const CgAnnotation *annotation, const CgEntry *wanted)
{
  const CgEntry *entries = annotation->entries.data;
  guint32 best = CG_NONE;

  for (guint32 i = 0; i < annotation->entries.len; i++)
    if (is_same_place (&entries[i], wanted)
        && (best == CG_NONE
            || cg_magnitude (cg_annotation_get_cost (annotation, &entries[i], 0))
                   > cg_magnitude (cg_annotation_get_cost (annotation, &entries[best], 0))))
      best = i;
  return best;
}

static void
mark_linked (CgCodePane *self, const CgEntry *wanted)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->text.buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->text.buffer, CG_LINKED_TAG, &start, &end);
  for (guint line = 0; line < self->text.code.entries.len && wanted != NULL; line++)
    if (is_same_place (cg_shown_code_get (&self->text.code, line), wanted))
      {
        gtk_text_buffer_get_iter_at_line (self->text.buffer, &start, line);
        gtk_text_buffer_get_iter_at_line (self->text.buffer, &end, line + 1);
        gtk_text_buffer_apply_tag_by_name (self->text.buffer, CG_LINKED_TAG, &start, &end);
      }
}

void
cg_code_pane_follow (CgCodePane *self, CgCodePane *other, gboolean is_scrolled)
{
  guint other_line =
      is_scrolled
          ? find_line_at (other, gtk_adjustment_get_page_size (get_scroll (other)) * CURSOR_HEIGHT)
          : get_cursor_line (other);
  const CgEntry *wanted = cg_shown_code_get (&other->text.code, other_line);
  guint32 counterpart = wanted != NULL && self->text.code.annotation != NULL
                            ? find_counterpart (self->text.code.annotation, wanted)
                            : CG_NONE;

  self->is_filling = TRUE;
  if (counterpart != CG_NONE)
    scroll_to (self, cg_code_buffer_reveal (&self->text, counterpart));
  self->is_filling = FALSE;
  if (is_scrolled)
    return;
  mark_linked (self, wanted);
  mark_linked (other, wanted);
}

/* The titles, and the hot lines beside the scrollbar */

static void
draw_titles (gpointer self, const CgPainter *painter)
{
  cg_cost_gutter_paint_titles (CG_CODE_PANE (self)->gutter, painter);
}

static void
draw_ticks (gpointer self, const CgPainter *painter)
{
  const CgShownCode *code = &CG_CODE_PANE (self)->text.code;
  float line_height = MIN (painter->height / MAX (code->entries.len, 1), painter->line_height);

  for (guint line = 0; line < code->entries.len; line++)
    {
      guint column = code->annotation->main_column;
      gint64 cost =
          cg_annotation_get_cost (code->annotation, cg_shown_code_get (code, line), column);
      double share =
          (double) cg_magnitude (cost) / MAX (code->annotation->columns.data[column].total, 1);

      if (share >= 0.01)
        cg_paint_rect (painter,
                       cg_faded (cg_rgba (cg_palette_band (painter->scheme, cost > 0)),
                                 MIN (0.4 + share * 2, 1)),
                       1, line * line_height, painter->width - 2, 3);
    }
}

static gboolean
click_ticks (gpointer owner, double x, double y, int n_presses)
{
  CgCodePane *self = owner;

  move_to (self,
           y / gtk_widget_get_height (GTK_WIDGET (self->ticks)) * self->text.code.entries.len);
  return FALSE;
}

static const CgCanvasHandlers title_handlers = { draw_titles };
static const CgCanvasHandlers tick_handlers = { draw_ticks, .click = click_ticks };

/* The widget */

static void
show_hottest (CgCodePane *self, CgAnnotation *annotation)
{
  guint line = 0;

  cg_code_buffer_set (&self->text, annotation, cg_view_get_models (self)->document);
  for (guint32 i = 0; annotation != NULL && i < annotation->entries.len; i++)
    if (annotation->entries.data[i].flags & CG_ENTRY_HOTTEST)
      {
        line = cg_code_buffer_reveal (&self->text, i);
        if (annotation->entries.data[i].n_below > 0)
          cg_code_buffer_toggle (&self->text, line);
      }
  move_to (self, line);
}

/* Returns FALSE if the user did not leave this code by a call, or if that call is gone. */
static gboolean
show_exit (CgCodePane *self, CgAnnotation *annotation)
{
  const Exit *left_at =
      self->subject != NULL ? g_hash_table_lookup (self->exits, self->subject) : NULL;

  for (guint32 i = 0; left_at != NULL && i < annotation->entries.len; i++)
    {
      const CgEntry *entry = &annotation->entries.data[i];

      if (entry->number != left_at->number || entry->line != left_at->line
          || entry->callee != left_at->callee)
        continue;
      g_hash_table_remove (self->exits, self->subject);
      cg_code_buffer_set (&self->text, annotation, cg_view_get_models (self)->document);
      move_to (self, cg_code_buffer_reveal (&self->text, i));
      return TRUE;
    }
  return FALSE;
}

static void
show_in_place (CgCodePane *self, CgAnnotation *annotation)
{
  guint lines[] = {
    get_cursor_line (self),
    find_line_at (self, gtk_adjustment_get_page_size (get_scroll (self)) * CURSOR_HEIGHT + 1)
  };
  GtkTextIter iter;

  if (self->scroll_source != 0)
    {
      gtk_text_buffer_get_iter_at_mark (self->text.buffer, &iter, self->scroll_mark);
      lines[1] = gtk_text_iter_get_line (&iter);
    }
  cg_code_buffer_renew (&self->text, annotation, lines, G_N_ELEMENTS (lines));
  place_cursor (self, lines[0]);
  scroll_to (self, lines[1]);
}

static char *
dup_subject (const CgModels *models)
{
  CgFunctionId function = cg_navigation_get_selection (models->navigation)->function;
  const CgFunctionInfo *info =
      function != CG_NONE
          ? cg_profile_set_get_function (cg_document_get_profile_set (models->document), function)
          : NULL;

  return info != NULL ? g_strjoin ("\n", cg_navigation_describe_metric (models->navigation)->name,
                                   info->name, info->module ?: "", info->file, NULL)
                      : NULL;
}

CgCodePlace
cg_code_pane_set_annotation (CgCodePane *self, CgAnnotation *annotation)
{
  const CgModels *models = cg_view_get_models (self);
  const CgAnnotation *old = self->text.code.annotation;
  const char *scheme =
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";
  g_autofree char *old_subject = g_steal_pointer (&self->subject);
  CgCodePlace place = CG_CODE_PLACE_KEPT;
  gboolean keeps_place;

  self->subject = annotation != NULL && annotation->entries.len > 0 ? dup_subject (models) : NULL;
  keeps_place = self->subject != NULL && g_strcmp0 (self->subject, old_subject) == 0
                && g_strcmp0 (old->path, annotation->path) == 0
                && cg_document_continues (models->document, old->rows->aggregate)
                && cg_query_equal (old->rows->aggregate->query, annotation->rows->aggregate->query);
  self->is_filling = TRUE;
  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (self->text.buffer),
                                      gtk_source_style_scheme_manager_get_scheme (
                                          gtk_source_style_scheme_manager_get_default (), scheme));
  if (keeps_place)
    show_in_place (self, annotation);
  else if (annotation != NULL && show_exit (self, annotation))
    place = CG_CODE_PLACE_EXIT;
  else
    {
      show_hottest (self, annotation);
      place = CG_CODE_PLACE_HOTTEST;
    }
  self->is_filling = FALSE;
  if (annotation != NULL)
    gtk_accessible_update_property (
        GTK_ACCESSIBLE (self->text_view), GTK_ACCESSIBLE_PROPERTY_LABEL,
        annotation->rows->are_instructions ? _ ("Assembly") : _ ("Source"), -1);
  gtk_widget_queue_resize (GTK_WIDGET (self->gutter));
  gtk_widget_queue_draw (GTK_WIDGET (self->titles));
  return place;
}

const CgAnnotation *
cg_code_pane_get_annotation (CgCodePane *self)
{
  return self->text.code.annotation;
}

const CgEntry *
cg_code_pane_get_entry_at_cursor (CgCodePane *self)
{
  return cg_shown_code_get (&self->text.code, get_cursor_line (self));
}

static gboolean
cg_code_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (CG_CODE_PANE (widget)->text_view));
}

static void
cg_code_pane_dispose (GObject *object)
{
  CgCodePane *self = CG_CODE_PANE (object);

  self->is_filling = TRUE;
  g_clear_handle_id (&self->scroll_source, g_source_remove);
  g_clear_pointer (&self->gutter, cg_cost_gutter_detach);
  G_OBJECT_CLASS (cg_code_pane_parent_class)->dispose (object);
  cg_code_buffer_clear (&self->text);
  g_clear_pointer (&self->subject, g_free);
  g_clear_pointer (&self->exits, g_hash_table_unref);
}

static void
cg_code_pane_class_init (CgCodePaneClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_code_pane_dispose;
  GTK_WIDGET_CLASS (class)->grab_focus = cg_code_pane_grab_focus;
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (CG_TYPE_CANVAS);
  cg_view_class_set_template (class, "views/code/cg-code-pane");
  CG_BIND (class, CgCodePane, titles);
  CG_BIND (class, CgCodePane, text_view);
  CG_BIND (class, CgCodePane, ticks);
  place_changed_signal = g_signal_new ("place-changed", CG_TYPE_CODE_PANE, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void
cg_code_pane_init (CgCodePane *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkTextIter start;

  self->exits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
  /* Code runs to the right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self->text_view), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->text_view)), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->ticks)), GTK_TEXT_DIR_LTR);
  cg_code_buffer_init (&self->text, gtk_text_view_get_buffer (self->text_view));
  gtk_text_buffer_get_start_iter (self->text.buffer, &start);
  self->scroll_mark = gtk_text_buffer_create_mark (self->text.buffer, NULL, &start, TRUE);
  g_signal_connect_object (self->text.buffer, "notify::cursor-position",
                           G_CALLBACK (on_cursor_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_scroll (self), "value-changed", G_CALLBACK (on_scrolled), self,
                           G_CONNECT_SWAPPED);

  self->gutter = cg_cost_gutter_new (&self->text.code);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->text_view), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->gutter), 0);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self->gutter), TRUE);
  g_signal_connect_object (self->gutter, "activate", G_CALLBACK (on_gutter_activated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->gutter, "query-tooltip", G_CALLBACK (on_query_tooltip), self,
                           G_CONNECT_SWAPPED);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->text_view), keys);
  self->pointer = gtk_event_controller_motion_new ();
  gtk_widget_add_controller (GTK_WIDGET (self), self->pointer);
  cg_canvas_set_handlers (self->titles, &title_handlers, self);
  cg_canvas_set_handlers (self->ticks, &tick_handlers, self);
  gtk_widget_set_focusable (GTK_WIDGET (self->titles), FALSE);
  gtk_widget_set_focusable (GTK_WIDGET (self->ticks), FALSE);
}
