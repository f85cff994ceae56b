/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-recordings.h"
#include "app/widgets/cg-chooser.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "export/cg-export.h"

static const CgExportKind picture_kind = { "png", N_ ("This Drawing as PNG"), "png" };

/* All that an export needs, captured when the dialog opens. The dialog, the file chooser and the
 * job each hold a reference. */
typedef struct
{
  CgAggregate *aggregate;
  guint metric;
  CgDirection direction;
  CgIds zoom;
  CgListing table; /* without rows if the page has none */
  GBytes *picture; /* may be NULL */
  const CgExportKind *kind;
  char *path;
  CgCodeSearch search;
  gboolean omits_source;
  GVariant *notes;
  GVariant *view;
} ExportRequest;

static void
export_request_clear (gpointer data)
{
  ExportRequest *request = data;

  cg_aggregate_unref (request->aggregate);
  cg_vec_clear (&request->zoom);
  g_clear_pointer (&request->table.rows, cg_row_set_unref);
  g_clear_pointer (&request->picture, g_bytes_unref);
  g_free (request->path);
  cg_code_search_clear (&request->search);
  g_variant_unref (request->notes);
  g_variant_unref (request->view);
}

static void
export_request_unref (gpointer request)
{
  g_atomic_rc_box_release_full (request, export_request_clear);
}

static void
clear_job_arguments (gpointer request)
{
  export_request_unref (*(ExportRequest **) request);
}

/* Returns what to tell the user. */
static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const ExportRequest *request = *(ExportRequest **) data;
  g_autoptr (GPtrArray) omissions = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_filename_display_basename (request->path);
  CgExport export = { request->aggregate,
                      request->metric,
                      request->direction,
                      &request->zoom,
                      &request->table,
                      .omissions = omissions,
                      .search = &request->search,
                      .omits_source = request->omits_source,
                      .notes = request->notes,
                      .view = request->view };

  if (!(request->kind == &picture_kind
            ? cg_export_save_bytes (request->aggregate, request->picture, request->path,
                                    cancellable, error)
            : cg_export_save (request->kind, &export, request->path, cancellable, error)))
    return NULL;
  if (request->kind->can_hold_source)
    return omissions->len == 0 ? g_strdup_printf (_ ("Saved “%s”"), name)
                               : g_strdup (omissions->pdata[0]);
  if (omissions->len == 0)
    return g_strdup_printf (_ ("Exported “%s”"), name);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Exported “%s” without %u metric that has negative costs",
                   "Exported “%s” without %u metrics that have negative costs", omissions->len),
      name, omissions->len);
}

/* An export is never cancelled: it holds the application until it ends, even if its window closes.
 */
typedef struct
{
  CgJobSlot slot;
  CgDocument *document;
  GApplication *application;
} RunningExport;

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  g_autofree RunningExport *running = owner;
  g_autofree char *message = result;

  if (error != NULL)
    cg_document_tell (running->document, _ ("The export failed: %s"), error->message);
  else
    cg_document_tell (running->document, "%s", message);
  g_object_unref (running->document);
  g_application_release (running->application);
}

static const CgJobKind job = { run, clear_job_arguments, g_free, deliver };

static void
on_path_chosen (GtkWidget *window, GStrv paths, gpointer data)
{
  ExportRequest *request = g_atomic_rc_box_acquire (data);
  RunningExport *running = g_new0 (RunningExport, 1);

  request->path = g_strdup (paths[0]);
  running->document = g_object_ref (cg_view_get_models (window)->document);
  running->application = G_APPLICATION (gtk_window_get_application (GTK_WINDOW (window)));
  g_application_hold (running->application);
  cg_job_start (&running->slot, &job, running, &request);
}

static void
ask_for_path (GtkWindow *dialog)
{
  ExportRequest *request = cg_dialog_get (dialog, "cg-order");
  const char *source = request->aggregate->sides[0].profile->paths->pdata[0];
  g_autofree char *stem = g_filename_display_basename (source);
  g_autofree char *name = NULL;

  if (g_str_has_suffix (stem, ".callgrove"))
    *strrchr (stem, '.') = '\0';
  name =
      g_strconcat (g_str_equal (stem, "-") ? "profile" : stem, ".", request->kind->extension, NULL);
  if (request->kind->can_hold_source)
    request->omits_source = !gtk_check_button_get_active (cg_dialog_get (dialog, "source"));
  cg_chooser_run (GTK_WIDGET (gtk_window_get_transient_for (dialog)),
                  &(CgChooser){ adw_message_dialog_get_heading (ADW_MESSAGE_DIALOG (dialog)),
                                GTK_FILE_CHOOSER_ACTION_SAVE, FALSE,
                                cg_recordings_hold (source) ? NULL : source, name, on_path_chosen,
                                g_atomic_rc_box_acquire (request), export_request_unref });
}

static void
on_kind_toggled (GtkCheckButton *check, ExportRequest *request)
{
  if (gtk_check_button_get_active (check))
    request->kind = g_object_get_data (G_OBJECT (check), "cg-kind");
}

static void
add_kind_button (GtkWindow *dialog, ExportRequest *request, const CgExportKind *kind)
{
  GtkWidget *first = gtk_widget_get_first_child (cg_dialog_get (dialog, "kinds"));
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ (kind->title), "group", first, NULL);

  g_object_set_data (G_OBJECT (check), "cg-kind", (gpointer) kind);
  g_signal_connect (check, "toggled", G_CALLBACK (on_kind_toggled), request);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (check), first == NULL);
  gtk_box_append (cg_dialog_get (dialog, "kinds"), check);
}

/* The dialog owns the result. */
static ExportRequest *
begin_request (GtkWindow *dialog, const char *apply_label)
{
  const CgModels *models = cg_dialog_get_models (dialog);
  ExportRequest *request = g_atomic_rc_box_new0 (ExportRequest);

  request->aggregate = cg_aggregate_ref (cg_document_get_aggregate (models->document));
  request->metric = cg_navigation_get_metric (models->navigation);
  request->search = cg_document_dup_code_search (models->document);
  request->notes =
      g_variant_ref_sink (cg_notes_to_variant (cg_notebook_get_notes (models->notebook)));
  request->view = cg_navigation_pack_view (models->navigation);
  g_object_set_data_full (G_OBJECT (dialog), "cg-order", request, export_request_unref);
  cg_dialog_add_responses (dialog, apply_label);
  g_signal_connect (dialog, "response::apply", G_CALLBACK (ask_for_path), NULL);
  return request;
}

static void
show_hand_over (GtkWindow *parent, const char *kind, const char *heading, const char *contents)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-save-dialog");

  begin_request (dialog, _ ("_Save…"))->kind = cg_export_find_kind (kind, NULL);
  g_object_set (dialog, "heading", heading, NULL);
  gtk_label_set_text (cg_dialog_get (dialog, "contents"), contents);
  gtk_window_present (dialog);
}

void
cg_save_dialog_show (GtkWindow *parent)
{
  show_hand_over (parent, "callgrove", _ ("Save Profile"),
                  _ ("The file opens without the program, and holds:\n"
                     "• all costs, times, threads and runs\n"
                     "• the recorded command, with its arguments\n"
                     "• the names and paths of functions and files\n"
                     "• the instructions of the costly functions\n"
                     "• your view and your notes\n"
                     "It holds no memory contents and no environment."));
}

void
cg_report_dialog_show (GtkWindow *parent)
{
  show_hand_over (parent, "html", _ ("Save Report"),
                  _ ("The report opens in any browser, and holds:\n"
                     "• the totals, with your range and filters\n"
                     "• findings or changes, with their stacks\n"
                     "• the timeline and a flame graph\n"
                     "• warnings and your notes\n"
                     "It leaves out the program’s arguments."));
}

void
cg_export_dialog_show (GtkWindow *parent, GtkWidget *page)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-export-dialog");
  const CgModels *models = cg_dialog_get_models (dialog);
  CgPage shown_page = cg_navigation_get_page (models->navigation);
  CgCanvas *canvas = shown_page != CG_PAGE_SOURCE ? cg_view_find (page, CG_TYPE_CANVAS) : NULL;
  ExportRequest *request = begin_request (dialog, _ ("_Export…"));

  request->direction = cg_page_get_direction (shown_page);
  if (shown_page == CG_PAGE_FLAME_GRAPH || shown_page == CG_PAGE_FLAME_BOTTOM_UP)
    cg_ids_assign (&request->zoom,
                   cg_view_state_get_zoom (cg_navigation_get_view_state (models->navigation),
                                           request->direction));

  if (canvas != NULL)
    {
      request->picture = cg_canvas_render_png (canvas);
      add_kind_button (dialog, request, &picture_kind);
    }
  if (cg_view_get_listing (page, &request->table))
    {
      cg_row_set_ref (request->table.rows);
      add_kind_button (dialog, request, &cg_export_table_kind);
    }
  for (const CgExportKind *kind = cg_export_kinds; kind->name != NULL; kind++)
    if (!kind->can_hold_source)
      add_kind_button (dialog, request, kind);
  gtk_window_present (dialog);
}
