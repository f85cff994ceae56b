/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names for the addresses in a profile that samply saved without any, from the .syms.json file
 * beside it. */
#pragma once

#include "formats/common/cg-reader.h"
#include "formats/firefox/cg-firefox-file.h"

typedef struct _CgFirefoxSymbols CgFirefoxSymbols;

/* Both must outlive the result. */
CgFirefoxSymbols *cg_firefox_symbols_new (CgReader *reader, const CgFirefoxFile *file);
void cg_firefox_symbols_free (CgFirefoxSymbols *self);

/* The name at an address that is relative to one of the file's libraries, or NULL. */
const char *cg_firefox_symbols_lookup (CgFirefoxSymbols *self, gsize lib, guint64 address);
