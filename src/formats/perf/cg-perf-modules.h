/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the modules that `perf script` does not print.
 *
 * perf takes a real function for an inlined one whenever the debug information names it otherwise
 * than the symbol table does: "hot" for "hot.constprop.0". It then prints "(inlined)" where the
 * module should be. Such a function is called a stray here. Its module has to be told from the
 * addresses of other functions, which may come later in the text. */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct _CgPerfModules CgPerfModules;

/* A stretch of one function's code. */
typedef struct
{
  guint64 start;   /* of the function */
  guint64 address; /* within it */
} CgPerfStretch;

CgPerfModules *cg_perf_modules_new (void);
CgPerfModules *cg_perf_modules_copy (const CgPerfModules *self);
void cg_perf_modules_free (CgPerfModules *self);

/* Notes code that perf did print a module for. */
void cg_perf_modules_add_code (CgPerfModules *self, CgPerfStretch code, CgStringId module);

/* Returns the stray's number, which is the same for all of its addresses. */
guint32 cg_perf_modules_add_stray (CgPerfModules *self, CgPerfStretch code, CgStringId name);

/* Notes that a stray calls code of @module. */
void cg_perf_modules_add_callee (CgPerfModules *self, guint32 stray, CgPerfStretch code,
                                 CgStringId module);

/* Ends the gathering, and works out the module of each stray. */
void cg_perf_modules_resolve (CgPerfModules *self, GCancellable *cancellable);

/* CG_NO_STRING where the addresses fit no module, or several. */
CgStringId cg_perf_modules_get (const CgPerfModules *self, guint32 stray);
