/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The menu in which the user chooses the tracks to count: threads, processes, heaps, parts or
 * labels. Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TRACK_MENU (cg_track_menu_get_type ())
G_DECLARE_FINAL_TYPE (CgTrackMenu, cg_track_menu, CG, TRACK_MENU, CgView)
