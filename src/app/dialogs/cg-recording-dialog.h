/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Carries out a recording, and meanwhile shows the command, the program's output and Stop. Only the
 * main loop may call this. */
#pragma once

#include "jobs/cg-recording.h"

#include <adwaita.h>

/* Receives the path of the saved recording, and only borrows it. */
typedef void (*CgRecordedFunc) (GtkWindow *parent, const char *path);

/* Copies @order. If it fails, the dialog stays and says why, and @recorded is not called. If
 * @parent is closed, the program is stopped and what was recorded is still saved. */
void cg_recording_dialog_run (GtkWindow *parent, const CgRecordingOrder *order,
                              CgRecordedFunc recorded);
