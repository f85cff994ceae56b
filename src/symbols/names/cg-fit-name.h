/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes texts fit a width, and keeps what tells them apart. Any thread may call these. Each returns
 * at most @n_characters, which must be 2 or more, and the caller frees the result. */
#pragma once

#include "base/cg-base.h"

/* For a short name. Its outer scopes go first, then a compiler's suffix, and then the middle of the
 * class. The function's own name is cut only if that is not enough. Cuts fall between words where
 * they can. An address stays whole. */
char *cg_fit_name (const char *short_name, glong n_characters);

/* The same, but if the result could also stand for one of the @others, it shows where the name
 * differs from the most similar of those. If one of them would still read the same, it shows two
 * such places. */
char *cg_fit_name_among (const char *short_name, glong n_characters, const char *const *others);

/* For any other text, such as a file with a line: it loses its middle. */
char *cg_fit_text (const char *text, glong n_characters);
