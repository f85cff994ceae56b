/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks what to record. Only the main loop may call this. */
#pragma once

#include "jobs/cg-recording.h"

#include <adwaita.h>

/* Receives an order that can be carried out, and only borrows it. */
typedef void (*CgRecordFunc) (GtkWindow *parent, const CgRecordingOrder *order);

/* The fields start as in @previous, whose recipe is NULL if there was none. */
void cg_record_dialog_show (GtkWindow *parent, const CgRecordingOrder *previous,
                            CgRecordFunc record);
