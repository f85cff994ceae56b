/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes text from a profile safe for a widget to show. Any thread may call these, and the caller
 * frees what they return. */
#pragma once

#include "base/cg-base.h"

/* These limits are in bytes. Laying out a text of megabytes would hold up the window. */
#define CG_EXCERPT_TITLE 60
#define CG_EXCERPT_NAME 400
#define CG_EXCERPT_PARAGRAPH 2000

/* Returns valid UTF-8 on one line. If @text is longer than @length bytes, an ellipsis stands for
 * the rest. If @text is NULL, so is the result. */
char *cg_excerpt (const char *text, gsize length);

/* Returns an excerpt that keeps a tooltip within the screen: it is short, and can wrap within long
 * words. If @text is NULL, so is the result. */
char *cg_excerpt_for_tooltip (const char *text);

/* Returns an excerpt for a menu label. Underscores are doubled, since one alone would mark a
 * mnemonic. @text must not be NULL. */
char *cg_excerpt_for_menu (const char *text);
