/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The application: its style, its keys and its windows. Each launch is a separate process. Only the
 * main thread may use it, and the caller owns the new object. */
#pragma once

#include <adwaita.h>

AdwApplication *cg_application_new (void);
