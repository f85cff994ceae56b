/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bars above the pages, which tell of warnings, a changed file, further dumps or a renamed
 * build. Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_NOTICES (cg_notices_get_type ())
G_DECLARE_FINAL_TYPE (CgNotices, cg_notices, CG, NOTICES, CgView)
