/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A small program to look up symbols in, built at test time. */
#pragma once

#include "support/cg-test.h"

#define POND_BUILD_ID "00112233445566778899aabbccddeeff00112233"

/* Compiles the program into the scratch folder and returns its path. @flag goes last. */
char *pond_build (const char *name, const char *flag);

/* Where nm says that a symbol starts. @size may be NULL. */
guint64 pond_locate (const char *path, const char *symbol, guint64 *size);
