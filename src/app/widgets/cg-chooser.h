/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for files with the system's chooser. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *title;
  GtkFileChooserAction action;
  gboolean takes_several;
  const char *beside; /* a file in the folder to start in, or NULL */
  const char *name;   /* to propose when saving */
  /* Not called if the user cancels, or once the widget has gone. */
  void (*chosen) (GtkWidget *widget, GStrv paths, gpointer data);
  gpointer data;
  GDestroyNotify free_data;
} CgChooser;

void cg_chooser_run (GtkWidget *widget, const CgChooser *chooser);
