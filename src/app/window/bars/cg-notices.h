/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Bars above the pages: warnings, a changed file, further dumps, a renamed build. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_NOTICES (cg_notices_get_type ())
G_DECLARE_FINAL_TYPE (CgNotices, cg_notices, CG, NOTICES, CgView)
