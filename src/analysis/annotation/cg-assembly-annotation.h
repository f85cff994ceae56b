/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's instructions with their costs, jumps and loops. Any thread may call this. */
#pragma once

#include "analysis/annotation/cg-annotation.h"
#include "analysis/code/cg-instructions.h"

/* Where the two sides of a comparison ran different builds, their instructions have nothing in
 * common. Only the newer build is then listed, and without changes. */
CgAnnotation *cg_assembly_annotation_new (const CgInstructions *instructions, const CgIds *metrics);

/* Whether that is so. */
gboolean cg_instructions_are_of_two_builds (const CgInstructions *instructions);
