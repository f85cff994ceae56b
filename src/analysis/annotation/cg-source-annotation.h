/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's source with its costs: its own file, then a section for each file that was inlined
 * into it. A comparison shows the newer text, and is a diff where the base's is at hand too. */
#pragma once

#include "analysis/annotation/cg-annotation.h"

/* @lines comes from cg_lines_new() for @function. This reads files, so do not call it in the main
 * loop. Where a file is missing or has changed, its lines have their costs and no text. */
CgAnnotation *cg_source_annotation_new (CgRowSet *lines, CgFunctionId function,
                                        const CgIds *metrics, const CgCodeSearch *search,
                                        GCancellable *cancellable);
