/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The application: its style, its keys and its windows. Every start is a process of its own. */
#pragma once

#include <adwaita.h>

AdwApplication *cg_application_new (void);
