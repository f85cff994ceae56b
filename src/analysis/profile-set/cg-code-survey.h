/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile set shows about the program as a whole, as far as that helps to tell the user's
 * code from the rest. The profile set makes its survey, which is frozen like it. */
#pragma once

#include "base/containers/cg-vec.h"

typedef struct _CgProfileSet CgProfileSet;

typedef struct
{
  /* Words such as "llvm" that name a program that is installed with the system, or its private
   * folder. A library that is named after one came with that program. */
  GPtrArray *program_words;
  gboolean has_scripts; /* Some frames are in an interpreted language. */
  gboolean has_modules;
  gboolean is_go;
  gboolean lives_in_dependencies; /* The program itself is an installed package. */
  CgIds idle_functions;
} CgCodeSurvey;

void cg_code_survey_init (CgCodeSurvey *survey, const CgProfileSet *profile_set);
void cg_code_survey_clear (CgCodeSurvey *survey);

/* Whether a library came with the program. */
gboolean cg_code_survey_owns_module (const CgCodeSurvey *survey, const char *module);

/* Whether a module is a language's interpreter or virtual machine, or a part of one. */
gboolean cg_module_is_interpreter (const char *module);

/* Whether a source file belongs to a package that a package manager has fetched. */
gboolean cg_file_is_dependency (const char *file);

/* Whether a source file is in Python's standard library. */
gboolean cg_file_is_python_library (const char *file);
