/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The blocks that glibc and GLib allocate once and keep on purpose: the built-in suppressions.
 *
 * Unlike a user's rule, one of these hides only what the runtime allocates for itself. Where the
 * runtime calls back into other code, as dlopen() runs a library's constructors, that code's leaks
 * stay in sight.
 *
 * Any thread may call these, and the names that they return are static. */
#pragma once

#include "model/cg-profile.h"

/* What is known of a stack after some of its frames. Zeroed, it is the state before the first. */
typedef struct
{
  guint32 rule;      /* 0 outside the runtime's functions, else the rule's index plus 1 */
  CgStringId module; /* of the function that the rule matched */
} CgRuntimeLeak;

guint cg_runtime_leaks_count_rules (void);

/* What the rule is called in reports. */
const char *cg_runtime_leaks_get_name (guint rule);

/* Returns the state after one more function. Pass a stack's functions from the outermost
 * inwards. The stack is suppressed if its final state has a rule. */
CgRuntimeLeak cg_runtime_leaks_enter (CgRuntimeLeak state, const CgProfile *profile,
                                      CgFunctionId function);
