/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Binary search for a boundary, which bsearch() cannot give. */
#pragma once

#include <glib.h>

/* The first index from @start up to @end for which a condition is false, or @end if there is none.
 * The condition is an expression of the variable that @index names. It must be true up to some
 * index, and false from there on. */
#define cg_bisect(index, start, end, ...)                                                          \
  ({                                                                                               \
    gsize low_ = (start), high_ = (end);                                                           \
    while (low_ < high_)                                                                           \
      {                                                                                            \
        gsize index = low_ + (high_ - low_) / 2;                                                   \
        if (__VA_ARGS__)                                                                           \
          low_ = index + 1;                                                                        \
        else                                                                                       \
          high_ = index;                                                                           \
      }                                                                                            \
    low_;                                                                                          \
  })
