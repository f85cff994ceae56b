/* SPDX-License-Identifier: GPL-3.0-or-later */

/* As engine.h, for the window. */
#include "config.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>
