/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes texts fit a width, and keeps what tells them apart. Any thread may call these. A text that
 * they return has at most @n_characters, which must be 2 or more, and the caller frees it. */
#pragma once

#include "base/cg-base.h"

/* A shorter text is more readable by its start alone. */
#define CG_FIT_MIN_LENGTH_WITH_END 10

/* For a short name. Its outer scopes go first, then a compiler's suffix, and then the middle of the
 * class. The function's own name is cut only if that is not enough. Cuts fall between words where
 * they can. An address stays whole. */
char *cg_fit_name (const char *short_name, glong n_characters);

/* Whether cg_fit_name() could have made a text of @name. @pieces are the parts of that text between
 * its ellipses. */
gboolean cg_fit_name_could_be (const char *name, GStrv pieces);

/* For any other text, such as a file with a line: it loses its middle. */
char *cg_fit_text (const char *text, glong n_characters);

/* For a text of which only the start matters. */
char *cg_fit_start (const char *text, glong n_characters);
