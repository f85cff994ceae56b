/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The costs by instruction of a saved call graph, which stay packed until they are asked for. */
#pragma once

#include "model/cg-profile.h"

/* @parts is the array of their sections, and @strings has the id of each string of the file. The
 * other tables of @profile must be complete. */
CgInstructionFile *cg_saved_instructions_new (const CgProfile *profile, GVariant *parts,
                                              const CgIds *strings);
