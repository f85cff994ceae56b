/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A bar across the window that holds a notice, any buttons, and a button to close it. GtkInfoBar is
 * deprecated, and AdwBanner has room for one button only.
 *
 * In a template, its children are laid out in a row. Closing it hides it and emits "dismissed". The
 * style class "caution" marks a notice about the numbers. Only the main loop may use it. */
#pragma once

#include <gtk/gtk.h>

#define CG_TYPE_NOTICE_BAR (cg_notice_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgNoticeBar, cg_notice_bar, CG, NOTICE_BAR, GtkBox)

/* Hides the bar and emits "dismissed", as its close button does. */
void cg_notice_bar_dismiss (CgNoticeBar *self);
