/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens, cancels, compares, filters, reloads and closes at random moments, without waiting for
 * anything. CG_STRESS_STEPS and CG_STRESS_SEED make a longer run, or another. */

#include "app/state/cg-installation.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

#define USUAL_STEPS 2000
#define STEPS_PER_WINDOW 250 /* on average */

typedef struct
{
  GRand *dice;
  GPtrArray *paths;
  CgWindow *window;
  guint n_loads_cut; /* by a cancel, another load, or the window's end */
  guint n_steps_with_data;
} Run;

#define PICK(run, array) ((array)[g_rand_int_range ((run)->dice, 0, G_N_ELEMENTS (array))])

static guint
roll (Run *run, guint n_sides)
{
  return g_rand_int_range (run->dice, 0, MAX (n_sides, 1));
}

static guint
get_setting (const char *name, guint usual)
{
  return g_getenv (name) != NULL ? g_ascii_strtoull (g_getenv (name), NULL, 10) : usual;
}

/* Every kind of evidence, a file that takes a while, and some that fail. */
static GPtrArray *
write_profiles (void)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) slow = g_string_new (NULL);

  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (slow, "main;a%u;b%u 1\n", i % 7, i % 31);
  g_ptr_array_add (paths, cg_installation_find_data ("examples/wordcount-before.zst"));
  g_ptr_array_add (paths, cg_installation_find_data ("examples/wordcount-after.zst"));
  g_ptr_array_add (paths, cg_window_test_write ("slow.folded", slow->str));
  g_ptr_array_add (paths,
                   cg_window_test_write ("graph.out",
                                         "events: Ir Dr\nfl=graph.out\nfn=a\n1 5 1\ncfn=b\ncalls=1 "
                                         "1\n1 7\nfn=b\n2 7\ncfn=a\ncalls=1 1\n3 2\n"));
  g_ptr_array_add (
      paths,
      cg_window_test_write (
          "timed.json",
          "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":9},{\"ph\":\"X\",\"name\":\"b\",\"ts\":2,"
          "\"dur\":3},{\"ph\":\"X\",\"name\":\"b\",\"tid\":2,\"ts\":4,\"dur\":9}]"));
  g_ptr_array_add (paths, cg_window_test_write (
                              "perf.txt", "app 7 1.000: 10 cycles:\n\t10 a (/app)\n\t20 main "
                                          "(/app)\n\napp 8 1.001: 10 cycles:\n\t20 main (/app)\n"));
  g_ptr_array_add (paths, cg_window_test_write ("empty", ""));
  return paths;
}

static void
open_files (Run *run)
{
  const char *path = run->paths->pdata[roll (run, run->paths->len)];
  const char *base = roll (run, 2) == 0 ? path : run->paths->pdata[roll (run, run->paths->len)];

  cg_window_open (run->window, CG_PATHS (path), roll (run, 4) == 0 ? CG_PATHS (base) : NULL);
}

static void
activate (Run *run, const char *detailed_action)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (run->window), name));
  g_action_group_activate_action (G_ACTION_GROUP (run->window), name, target);
}

static void
change_files (Run *run)
{
  static const char *const actions[] = { "cancel",           "cancel",
                                         "reload",           "swap",
                                         "close-comparison", "compare-with-previous",
                                         "compare-ranges" };

  activate (run, PICK (run, actions));
}

static void
change_query (Run *run)
{
  static const char *const actions[] = { "hide-system",
                                         "collapse-recursion",
                                         "normalize",
                                         "back",
                                         "forward",
                                         "filter-function::focus",
                                         "filter-function::hide",
                                         "filter-module::exclude",
                                         "clear-filters",
                                         "side::before",
                                         "side::difference",
                                         "metric::leaked",
                                         "metric::Dr",
                                         "metric::nope" };

  activate (run, PICK (run, actions));
}

static void
command (Run *run)
{
  static const char *const actions[] = { "timeline",           "sidebar",
                                         "zoom::in",           "zoom::out",
                                         "find::next",         "find::previous",
                                         "show-call::longest", "show-cycle(uint32 0)",
                                         "copy-stack" };

  activate (run, PICK (run, actions));
}

static void
show_page (Run *run)
{
  g_autofree char *action = g_strconcat ("show::", cg_page_get_name (roll (run, CG_N_PAGES)), NULL);

  activate (run, action);
}

static void
search (Run *run)
{
  static const char *const texts[] = { "", "", "a", "module:lib", "(" };

  cg_search_model_set_text (cg_window_get_models (run->window)->search, PICK (run, texts), TRUE);
}

static void
press_key (Run *run, gpointer widget)
{
  static const guint keys[] = { GDK_KEY_Left, GDK_KEY_Right,  GDK_KEY_Up,
                                GDK_KEY_Down, GDK_KEY_Return, GDK_KEY_asterisk };
  gboolean is_handled;

  g_signal_emit_by_name (cg_drive_get_controller (widget, GTK_TYPE_EVENT_CONTROLLER_KEY),
                         "key-pressed", PICK (run, keys), 0, 0, &is_handled);
}

static void
use_table (Run *run)
{
  CgTable *table = cg_drive_find (run->window, CG_TYPE_TABLE, roll (run, 3) == 0);
  GtkColumnView *view = table != NULL ? cg_table_get_column_view (table) : NULL;

  if (view == NULL)
    return;
  gtk_selection_model_select_item (gtk_column_view_get_model (view), roll (run, 4), TRUE);
  if (roll (run, 4) == 0)
    gtk_widget_activate_action (GTK_WIDGET (view), "table.sort", "u", roll (run, 4));
  else if (roll (run, 4) == 0)
    g_signal_emit_by_name (view, "activate", roll (run, 4));
  else
    press_key (run, view);
}

/* In the strip, keys set the range. */
static void
use_drawing (Run *run)
{
  CgCanvas *canvas = cg_drive_find (run->window, CG_TYPE_CANVAS, roll (run, 2));

  if (canvas == NULL)
    return;
  g_signal_emit_by_name (cg_drive_get_controller (canvas, GTK_TYPE_EVENT_CONTROLLER_MOTION),
                         "motion", (double) roll (run, 900), (double) roll (run, 100));
  press_key (run, canvas);
}

static void
test_acting_at_random (void)
{
  static void (*const steps[]) (Run *) = { open_files, change_files, change_query, change_query,
                                           command,    show_page,    show_page,    search,
                                           use_table,  use_table,    use_drawing,  use_drawing };
  guint n_steps = get_setting ("CG_STRESS_STEPS", USUAL_STEPS);
  g_autoptr (GRand) dice = g_rand_new_with_seed (get_setting ("CG_STRESS_SEED", 1));
  g_autoptr (GPtrArray) paths = write_profiles ();
  Run run = { dice, paths, cg_drive_new_window () };

  for (guint step = 0; step < n_steps; step++)
    {
      CgModels *models = cg_window_get_models (run.window);
      const CgPipeline *load = cg_document_get_status (models->document) == CG_STATUS_LOADING
                                   ? cg_document_get_pipeline (models->document)
                                   : NULL;

      run.n_steps_with_data += cg_document_get_status (models->document) == CG_STATUS_READY;
      if (roll (&run, STEPS_PER_WINDOW) == 0)
        {
          open_files (&run);
          cg_drive_close (run.window);
          run.window = cg_drive_new_window ();
          continue;
        }
      PICK (&run, steps) (&run);
      run.n_loads_cut += load != NULL && cg_document_get_pipeline (models->document) != load;
      for (guint turn = roll (&run, 7); turn > 2; turn--)
        {
          g_usleep (300);
          g_main_context_iteration (NULL, FALSE);
        }
      /* Now and then the results get to arrive, however slow the machine is. */
      for (gboolean waits = roll (&run, 8) == 0;
           waits && cg_document_get_pipeline (models->document) != NULL;)
        g_main_context_iteration (NULL, TRUE);
    }

  g_test_message ("%u loads were cut short, and %u steps had data", run.n_loads_cut,
                  run.n_steps_with_data);
  g_assert_cmpuint (run.n_loads_cut, >, 0);
  g_assert_cmpuint (run.n_steps_with_data, >, n_steps / 10);
  cg_window_open (run.window, CG_PATHS (paths->pdata[2]), NULL);
  cg_drive_settle ();
  cg_search_model_set_text (cg_window_get_models (run.window)->search, "", FALSE);
  /* The file returns to wherever the steps have left it. */
  cg_navigation_go (cg_window_get_models (run.window)->navigation, cg_view_state_new ());
  cg_drive_act (run.window, "win.show::top-down");
  cg_assert_table (run.window, 0, "main 20000\n*");
  cg_drive_close (run.window);
}

#ifdef CG_COUNTS_LEAKS
/* Any stray word that looks like a pointer to a block hides its leak, so one would not do. */
#define N_PLANTED 32

/* On a thread of its own, so that no copy of the pointers stays on a stack. */
static gpointer
lose_view_states (gpointer hidden)
{
  for (guint i = 0; i < N_PLANTED; i++)
    ((guintptr *) hidden)[i] = ~(guintptr) cg_view_state_new ();
  return NULL;
}

/* The suppressions leave a leak of ours in sight. */
static void
test_planted_leak_is_found (void)
{
  guintptr hidden[N_PLANTED] = { 0 };

  g_assert_false (__lsan_do_recoverable_leak_check ());
  g_thread_join (g_thread_new ("leak", lose_view_states, hidden));
  g_printerr ("The next report is of a leak that the test has planted.\n");
  g_assert_true (__lsan_do_recoverable_leak_check ());
  for (guint i = 0; i < N_PLANTED; i++)
    cg_view_state_free ((CgViewState *) ~hidden[i]);
}
#endif

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/stress/acting-at-random", test_acting_at_random);
#ifdef CG_COUNTS_LEAKS
  g_test_add_func ("/stress/planted-leak-is-found", test_planted_leak_is_found);
#endif
  return g_test_run ();
}
