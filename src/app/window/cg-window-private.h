/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the files of the window share. Nothing outside this folder includes it, and only the main
 * loop may use it. */
#pragma once

#include "app/views/pages/cg-pages.h"
#include "app/widgets/cg-split-view.h"
#include "app/window/bars/cg-filter-bar.h"
#include "app/window/bars/cg-search-bar.h"
#include "app/window/cg-window.h"
#include "jobs/cg-recording.h"

struct _CgWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwHeaderBar *header_bar;
  AdwSplitButton *open_button;
  GtkWidget *history_buttons;
  AdwViewSwitcherTitle *switcher;
  GtkMenuButton *menu_button;
  GMenu *recordings_menu;
  GtkWidget *sidebar_button;
  GtkWidget *search_button;
  GtkStack *stack;
  GtkWidget *blank;
  GtkWidget *profile;
  CgFilterBar *filter_bar;
  CgSearchBar *search_bar;
  GtkPaned *paned;
  GtkWidget *timeline;
  CgSplitView *split_view;
  CgPages *pages;
  AdwViewSwitcherBar *switcher_bar;

  CgModels *models;
  AdwToast *toast;
  GtkWidget *focus_before_menu; /* a weak pointer */
  guint delay_source;           /* delays the progress page, so that a quick load shows none */
  guint fit_source;
  guint warm_up_source;
  guint n_warm_up_steps;
  gboolean is_narrow;
  gboolean wants_sidebar[2]; /* indexed by `is_narrow` */
  CgJobSlot editor_job;
  CgRecordingOrder order;   /* what Record Again repeats; its recipe is NULL at first */
  char *previous_recording; /* the path of its latest result, or NULL */
  GHashTable *orders;       /* of the recordings that this window has made, by path */
};

/* Each file's init function adds its actions, and its update function keeps them in step with the
 * models. */

/* cg-window-files.c: opening, comparing and reloading. */
void cg_window_files_init (CgWindow *self);
void cg_window_files_update (CgWindow *self);

/* Whether the last of @paths was written before the last of @others. It is FALSE if either time is
 * unknown. */
gboolean cg_window_is_older (GStrv paths, GStrv others);

/* cg-window-runs.c: what several files are, and leaving out one of several runs. */
void cg_window_runs_init (CgWindow *self);
void cg_window_runs_update (CgWindow *self);

/* As cg_navigation_open(), but first asks what the files are if a side has several. */
void cg_window_ask_and_open (CgWindow *self, const CgSources *sources, gboolean keeps_view_state);

/* cg-window-record.c: recording, again and again. */
void cg_window_record_init (CgWindow *self);

/* cg-window-drop.c: files that are dropped on the window. */
void cg_window_drop_init (CgWindow *self);

/* cg-window-focus.c: giving the keyboard focus back after a menu. */
void cg_window_focus_init (CgWindow *self);

/* cg-window-query.c: the page, the metric and the filters. */
void cg_window_query_init (CgWindow *self);
void cg_window_query_update (CgWindow *self);

/* cg-window-selection.c: what the context menu does with the selection. */
void cg_window_selection_init (CgWindow *self);

/* cg-window-commands.c: search, panes and dialogs. */
void cg_window_commands_init (CgWindow *self);

/* cg-window-warm-up.c: using the wait for the first file. Only the first call does anything. */
void cg_window_warm_up (CgWindow *self);

/* cg-window.c. @names ends with NULL. */
void cg_window_enable_actions (CgWindow *self, gboolean is_enabled, const char *const *names);
void cg_window_set_action_state (CgWindow *self, const char *name, GVariant *value);
void cg_window_show_sidebar (CgWindow *self);

#define CG_NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
