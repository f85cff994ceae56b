/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The names of the kernel's functions, from its list of symbols. Once they are read they are
 * frozen, and any thread may use them. */
#pragma once

#include "symbols/binaries/cg-binary-search.h"

typedef struct _CgKernelSymbols CgKernelSymbols;

/* What a recording knows of its kernel. Any of it may be NULL or 0. */
typedef struct
{
  const char *build_id;
  const char *release;    /* as `uname -r` prints it */
  const char *anchor;     /* a symbol, such as "_text" */
  guint64 anchor_address; /* The kernel is loaded at another address with each boot. */
} CgRecordedKernel;

/* Whether this is the release that is running now. */
gboolean cg_kernel_is_running_release (const char *release);

/* Reads a file "kallsyms" in one of the search's folders, or else perf's cached copy for the build,
 * or else the list of the running kernel if it is that build. Returns NULL if none of them will do.
 */
CgKernelSymbols *cg_kernel_symbols_new (const CgBinarySearch *search,
                                        const CgRecordedKernel *recorded,
                                        GCancellable *cancellable);
void cg_kernel_symbols_free (CgKernelSymbols *symbols);

/* The function at an address of the recording, or NULL. */
const char *cg_kernel_symbols_lookup (const CgKernelSymbols *symbols, guint64 address,
                                      gboolean is_in_module);
