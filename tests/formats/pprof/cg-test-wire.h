/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Protocol Buffers messages for tests, in a notation that can be checked by eye:
 *
 *   1:-5   a varint         2'text'      bytes
 *   3{..}  a message        4[1 2 0x30]  packed varints      <0d 00>  raw bytes */
#pragma once

#include "base/protobuf/cg-wire-writer.h"
#include "support/cg-test.h"

GString *cg_test_wire_encode (const char *notation);

/* As cg_test_load(), cg_test_assert_refused() and cg_test_assert_survives_damage(). */
CgProfile *cg_test_wire_load (const char *notation);
void cg_test_wire_assert_refused (const char *notation, const char *pattern);
void cg_test_wire_assert_survives_damage (const char *notation);

/* Each symbol of each frame that a stack reaches, as sorted lines of "name module file:line"
 * without repeats. What is unknown is "-", and " inlined" follows an inlined symbol. */
void cg_test_assert_symbols (const CgProfile *profile, const char *expected);
