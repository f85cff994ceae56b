/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether unpacked tables keep the rules of the model that go beyond an id being in range. All
 * other code relies on these rules without a check. Any thread may call these. */
#pragma once

#include "model/cg-profile.h"

gboolean cg_saved_check_profile (const CgProfile *profile);
gboolean cg_saved_check_code (const CgKeptCode *code);
