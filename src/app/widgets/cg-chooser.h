/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for files with the system's chooser. Only the main loop may use it. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *title;
  GtkFileChooserAction action;
  gboolean takes_several;
  const char *beside; /* a file in the folder to start in, or NULL */
  const char *name;   /* to propose when saving */
  /* Receives at least one path, and only borrows the list. It is not called if the user cancels, or
   * if the widget has been destroyed. */
  void (*chosen) (GtkWidget *widget, GStrv paths, gpointer data);
  gpointer data;
  GDestroyNotify free_data;
} CgChooser;

/* Shows the chooser over the window of @widget, and returns at once. It copies @chooser, and calls
 * its `free_data`, if any, after the user has answered. */
void cg_chooser_run (GtkWidget *widget, const CgChooser *chooser);
