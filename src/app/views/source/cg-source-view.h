/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the selected function's source, with costs in the gutter. Its parent widget owns it, and
 * only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SOURCE_VIEW (cg_source_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSourceView, cg_source_view, CG, SOURCE_VIEW, CgView)
