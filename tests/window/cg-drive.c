/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "window/cg-drive.h"

#include "app/state/cg-places.h"
#include "app/widgets/drawing/cg-name-label.h"
#include "app/widgets/drawing/cg-rank-label.h"
#include "app/widgets/drawing/cg-sentence-label.h"
#include "app/window/cg-application.h"

#define TIME_LIMIT (120 * G_TIME_SPAN_SECOND)
/* Longer than the pauses that views take between the parts of a page. */
#define QUIET_TIME (90 * G_TIME_SPAN_MILLISECOND)

static gint64 last_paint;

static gboolean
keep_waking (gpointer unused)
{
  return G_SOURCE_CONTINUE;
}

void
cg_drive_iterate (gint64 start)
{
  guint waker = g_timeout_add (5, keep_waking, NULL);

  g_assert_cmpint (g_get_monotonic_time () - start, <, TIME_LIMIT);
  g_main_context_iteration (NULL, TRUE);
  g_source_remove (waker);
}

void
cg_drive_settle (void)
{
  gint64 start = g_get_monotonic_time ();
  gint64 last_busy = start;

  /* A blinking cursor or a spinner paints for ever, so painting counts only for a while. */
  while (cg_jobs_are_busy () || g_main_context_pending (NULL)
         || g_get_monotonic_time () - MAX (last_busy, MIN (last_paint, last_busy + 10 * QUIET_TIME))
                < QUIET_TIME)
    {
      if (cg_jobs_are_busy ())
        last_busy = g_get_monotonic_time ();
      cg_drive_iterate (start);
      if (g_get_monotonic_time () - last_busy > 50 * QUIET_TIME)
        break;
    }
}

static void
note_paint (void)
{
  last_paint = g_get_monotonic_time ();
}

void
cg_drive_paint (gpointer window)
{
  gint64 start = g_get_monotonic_time ();

  gdk_frame_clock_request_phase (gtk_widget_get_frame_clock (window),
                                 GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (last_paint <= start)
    cg_drive_iterate (start);
}

static void (*show_popover) (GtkWidget *popover);

static void
show_popover_without_grab (GtkWidget *popover)
{
  gtk_popover_set_autohide (GTK_POPOVER (popover), FALSE);
  show_popover (popover);
}

/* A headless compositor has no seat, and without one it shows no popup that grabs the input. */
static void
do_without_seat (void)
{
  GtkWidgetClass *class = g_type_class_ref (GTK_TYPE_POPOVER);

  show_popover = class->show;
  class->show = show_popover_without_grab;
}

/* If the file chooser is painted before it has looked up its folder, GTK's path bar paints arrows
 * that it has not laid out, and warns of that. On a busy machine this would fail a test now and
 * then. A transparent widget is not painted. */
static gboolean
make_path_bar_transparent (GSignalInvocationHint *hint, guint n_values, const GValue *values,
                           gpointer unused)
{
  GtkWidget *widget = g_value_get_object (&values[0]);

  if (g_str_equal (G_OBJECT_TYPE_NAME (widget), "GtkPathBar"))
    gtk_widget_set_opacity (widget, 0);
  return TRUE;
}

CgWindow *
cg_drive_new_window_for (CgPipeline *pipeline)
{
  static AdwApplication *application;
  CgWindow *window;

  if (application == NULL)
    {
      application = cg_application_new ();
      g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
      g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                    FALSE, NULL);
      if (gdk_display_get_default_seat (gdk_display_get_default ()) == NULL)
        do_without_seat ();
      g_type_class_unref (g_type_class_ref (GTK_TYPE_WIDGET));
      g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0,
                                  make_path_bar_transparent, NULL, NULL);
    }
  /* A new window in a test starts afresh, whatever the test before it did with the same file. */
  if (g_test_initialized ())
    cg_places_forget_views ();
  window = cg_window_new (GTK_APPLICATION (application));
  if (pipeline != NULL)
    cg_document_load (cg_window_get_models (window)->document, pipeline);
  gtk_window_present (GTK_WINDOW (window));
  g_signal_connect (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", note_paint,
                    NULL);
  return window;
}

CgWindow *
cg_drive_new_window (void)
{
  return cg_drive_new_window_for (NULL);
}

CgWindow *
cg_drive_open (const char *path, const char *base)
{
  CgWindow *window = cg_drive_new_window ();

  cg_window_open (window, CG_PATHS (path), base != NULL ? CG_PATHS (base) : NULL);
  cg_drive_settle ();
  g_assert_cmpstr (cg_document_get_error (cg_window_get_models (window)->document), ==, NULL);
  g_assert_cmpint (cg_document_get_status (cg_window_get_models (window)->document), ==,
                   CG_STATUS_READY);
  return window;
}

void
cg_drive_close (CgWindow *window)
{
  gpointer document = cg_window_get_models (window)->document;

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  g_object_add_weak_pointer (document, &document);
  gtk_window_destroy (GTK_WINDOW (window));
  cg_drive_settle ();
  g_assert_null (window);
  g_assert_null (document);
}

void
cg_drive_act (gpointer window, const char *detailed_action)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  g_assert_true (!g_str_has_prefix (name, "win.")
                 || g_action_group_get_action_enabled (window, name + strlen ("win.")));
  g_assert_true (gtk_widget_activate_action_variant (window, name, target));
  cg_drive_settle ();
}

gpointer
cg_drive_find (gpointer top, GType type, guint index)
{
  for (GtkWidget *widget = top; widget != NULL;)
    {
      GtkWidget *next = gtk_widget_get_mapped (widget) ? gtk_widget_get_first_child (widget) : NULL;

      if (gtk_widget_get_mapped (widget) && G_TYPE_CHECK_INSTANCE_TYPE (widget, type)
          && index-- == 0)
        return widget;
      for (; next == NULL && widget != top; widget = gtk_widget_get_parent (widget))
        next = gtk_widget_get_next_sibling (widget);
      widget = next;
    }
  return NULL;
}

typedef struct
{
  GtkWidget *widget;
  const char *text;
} Label;

static const char *
get_text (GtkWidget *label)
{
  if (CG_IS_SENTENCE_LABEL (label))
    return cg_sentence_label_get_sentence (CG_SENTENCE_LABEL (label));
  return GTK_IS_LABEL (label) ? gtk_label_get_text (GTK_LABEL (label))
                              : cg_name_label_get_name (CG_NAME_LABEL (label));
}

/* The labels of all kinds that are on screen. */
static GArray *
collect_labels (gpointer top)
{
  const GType types[] = { GTK_TYPE_LABEL, CG_TYPE_NAME_LABEL, CG_TYPE_SENTENCE_LABEL };
  GArray *labels = g_array_new (FALSE, FALSE, sizeof (Label));
  GtkWidget *label;

  for (guint kind = 0; kind < G_N_ELEMENTS (types); kind++)
    for (guint i = 0; (label = cg_drive_find (top, types[kind], i)) != NULL; i++)
      g_array_append_vals (labels, &(Label){ label, get_text (label) }, 1);
  for (guint i = 0; (label = cg_drive_find (top, CG_TYPE_RANK_LABEL, i)) != NULL; i++)
    for (CgRankText text = 0; text < CG_N_RANK_TEXTS; text++)
      g_array_append_vals (
          labels, &(Label){ label, cg_rank_label_get_text (CG_RANK_LABEL (label), text) }, 1);
  return labels;
}

GtkWidget *
cg_drive_find_label (gpointer top, const char *pattern)
{
  g_autoptr (GArray) labels = collect_labels (top);

  for (guint i = 0; i < labels->len; i++)
    if (g_pattern_match_simple (pattern, g_array_index (labels, Label, i).text))
      return g_array_index (labels, Label, i).widget;
  return NULL;
}

static void
list_labels (gpointer top)
{
  g_autoptr (GArray) labels = collect_labels (top);

  for (guint i = 0; i < labels->len; i++)
    g_printerr ("“%s” ", g_array_index (labels, Label, i).text);
}

void
cg_drive_assert_shows (gpointer top, const char *pattern, const char *place)
{
  if (cg_drive_find_label (top, pattern) != NULL)
    return;
  list_labels (top);
  g_error ("%s: nothing on screen says “%s”", place, pattern);
}

/* The button or row that a label is part of, or NULL. */
static GtkWidget *
find_activatable (GtkWidget *widget)
{
  while (widget != NULL
         && gtk_widget_class_get_activate_signal (GTK_WIDGET_GET_CLASS (widget)) == 0)
    widget = gtk_widget_get_parent (widget);
  return widget;
}

void
cg_drive_press (gpointer top, const char *pattern)
{
  GtkWidget *widget = NULL;
  g_autoptr (GArray) labels = collect_labels (top);

  for (guint i = 0; widget == NULL && i < labels->len; i++)
    if (g_pattern_match_simple (pattern, g_array_index (labels, Label, i).text))
      widget = find_activatable (g_array_index (labels, Label, i).widget);
  cg_drive_assert_shows (top, pattern, G_STRLOC);
  if (widget == NULL)
    g_error ("Nothing on screen that can be pressed says \"%s\"", pattern);
  /* An activated button clicks only after a pause. */
  if (GTK_IS_BUTTON (widget))
    g_signal_emit_by_name (widget, "clicked");
  else
    gtk_widget_activate (widget);
  cg_drive_settle ();
}

/* The application's own controllers are added last, and listed first. */
gpointer
cg_drive_get_controller (gpointer widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
  g_assert_not_reached ();
}

gpointer
cg_drive_find_dialog (GType type)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (G_TYPE_CHECK_INSTANCE_TYPE (window->data, type) && gtk_widget_get_mapped (window->data))
      return window->data;
  return NULL;
}

GtkColumnView *
cg_drive_get_view (gpointer top, guint index)
{
  return cg_table_get_column_view (cg_drive_find (top, CG_TYPE_TABLE, index));
}

void
cg_drive_select_row (gpointer top, guint position)
{
  gtk_selection_model_select_item (gtk_column_view_get_model (cg_drive_get_view (top, 0)), position,
                                   TRUE);
  cg_drive_settle ();
}

char *
cg_drive_dup_clipboard (gpointer widget)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, G_TYPE_STRING);
  g_assert_true (gdk_content_provider_get_value (
      gdk_clipboard_get_content (gtk_widget_get_clipboard (widget)), &value, NULL));
  return g_value_dup_string (&value);
}

GPtrArray *
cg_drive_list_rows (gpointer top, guint index)
{
  GtkWidget *list = gtk_widget_get_last_child (GTK_WIDGET (cg_drive_get_view (top, index)));
  GPtrArray *rows = g_ptr_array_new ();

  for (GtkWidget *row = gtk_widget_get_first_child (list); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    g_ptr_array_add (rows, row);
  return rows;
}

CgCell *
cg_drive_get_cell (GtkWidget *row, guint index)
{
  GtkWidget *wrapper = gtk_widget_get_first_child (row);

  for (guint i = 0; i < index && wrapper != NULL; i++)
    wrapper = gtk_widget_get_next_sibling (wrapper);
  return wrapper != NULL ? CG_CELL (gtk_widget_get_first_child (wrapper)) : NULL;
}

/* The exact number behind the row's main cost cell, which draws it rounded. */
static gint64
get_cost (GtkWidget *row_widget)
{
  CgCell *cell;

  for (guint i = 0; (cell = cg_drive_get_cell (row_widget, i)) != NULL; i++)
    {
      const CgOutlineItem *row = cg_cell_get_row (cell);
      CgColumn column = cg_cell_get_column (cell);

      if (column.measure == CG_MEASURE_INCLUSIVE && column.side == CG_NET)
        return cg_row_set_get (row->rows, row->row, CG_INCLUSIVE, CG_NET, column.metric);
    }
  g_assert_not_reached ();
}

char *
cg_drive_dump_table (gpointer top, guint index)
{
  g_autoptr (GPtrArray) rows = cg_drive_list_rows (top, index);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      CgCell *name_cell = cg_drive_get_cell (rows->pdata[i], 0);
      g_autofree char *name = cg_cell_dup_text (name_cell);

      g_string_append_printf (text, "%*s%s %" G_GINT64_FORMAT "\n",
                              (int) cg_cell_get_row (name_cell)->depth, "", name,
                              get_cost (rows->pdata[i]));
    }
  return g_string_free (text, FALSE);
}

char *
cg_drive_dup_selection (CgWindow *window)
{
  const CgModels *models = cg_window_get_models (window);

  g_assert_cmpuint (cg_navigation_get_selection (models->navigation)->function, !=, CG_NONE);
  return cg_document_dup_name (models->document, cg_document_get_aggregate (models->document),
                               cg_navigation_get_selection (models->navigation)->function);
}
