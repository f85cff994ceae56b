/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each of these adds the tests of one format. */
#pragma once

void add_jfr_tests (void);
void add_pstats_tests (void);
