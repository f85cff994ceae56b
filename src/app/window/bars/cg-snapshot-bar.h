/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bar that chooses a dump of a series or a snapshot of Massif, and another to compare it with.
 * It shows only where there are some. Its parent widget owns it, and only the main loop may use it.
 */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SNAPSHOT_BAR (cg_snapshot_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgSnapshotBar, cg_snapshot_bar, CG, SNAPSHOT_BAR, CgView)
