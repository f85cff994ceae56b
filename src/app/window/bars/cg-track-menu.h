/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A menu of the threads, parts or labels to count. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TRACK_MENU (cg_track_menu_get_type ())
G_DECLARE_FINAL_TYPE (CgTrackMenu, cg_track_menu, CG, TRACK_MENU, CgView)
