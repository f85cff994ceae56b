/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recent files and comparisons, in the settings "recent-files" and "recent-comparisons". They
 * name each file's program, and never the arguments, which may hold secrets. Only the main loop may
 * call these functions. */
#pragma once

#include "jobs/cg-sources.h"

typedef struct
{
  char *title; /* the names of its files */
  char *place; /* their whole paths */
  char *program;
  char *format;
  gint64 seconds;     /* when it was opened, in Unix time */
  const char *action; /* that opens it */
  GVariant *target;
} CgRecent;

/* A comparison is the URIs of the newer side and of the base, and its CgFileKind. */
#define CG_RECENT_COMPARISON_TYPE "(asasu)"

/* Puts what is open at the top. It does nothing for standard input, or for a sum of several files
 * that is not compared. */
void cg_recent_add (const CgSources *sources, const CgProfile *profile);

/* Returns files and comparisons as CgRecent, the latest first. The array owns them. */
GPtrArray *cg_recent_list (void);

/* The caller clears the result, which lacks its paths if @target is not sound. */
CgSources cg_recent_get_comparison (GVariant *target);

/* Also forgets where the user was in each file. */
void cg_recent_clear (void);

/* Removes the arguments from a list that was stored by version 1 of the settings, which held whole
 * commands. It does nothing for a later version. */
void cg_recent_migrate (void);
