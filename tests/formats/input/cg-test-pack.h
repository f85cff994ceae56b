/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Compressed inputs for tests. */
#pragma once

#include "support/cg-test.h"

/* These append one gzip member or one zstd frame to @out. @length is -1 for a terminated string. */
void cg_test_append_gzip (GString *out, const char *data, gssize length);
void cg_test_append_zstd (GString *out, const char *data, gssize length);
