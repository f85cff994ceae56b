/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How readers name functions and metrics. Only the thread that reads may call these. */
#pragma once

#include "formats/common/cg-reader.h"

/* The function of a real symbol, demangled where it needs to be. See cg_builder_function(). */
CgFunctionId cg_reader_function (CgReader *reader, CgStringId name, CgStringId module,
                                 CgStringId key, CgStringId file);

/* The same, for a format that cannot mark code without a symbol, so that its producers write a
 * stand-in such as "0x4011a0" or "[unknown]" where the name belongs. */
CgFunctionId cg_reader_function_or_stand_in (CgReader *reader, CgStringId name, CgStringId module,
                                             CgStringId key, CgStringId file);

/* Flags a function whose name is such a stand-in. */
void cg_reader_flag_stand_in (CgReader *reader, CgFunctionId function);

/* Each of these three gives code without a symbol the name that is customary for a kind of format.
 * @module may be CG_NO_STRING. */

/* "[libc.so.6]", or "[unknown]" without a module. */
CgFunctionId cg_reader_unknown_function (CgReader *reader, CgStringId module);

/* "libc.so.6+0x1f40", or "0x1f40" without a module. */
CgFunctionId cg_reader_address_function (CgReader *reader, CgStringId module, guint64 address);

/* "<unresolved function>", as in the heap formats. */
CgFunctionId cg_reader_unresolved_function (CgReader *reader, CgStringId module);

/* For a format whose files name their own metrics: if @metric has the name of a standard one, as in
 * Callgrove's exports, fills in its role, its kind and the texts that it lacks. */
void cg_reader_adopt_standard_metric (CgMetric *metric);

/* The metric of a format whose weights are bytes of no stated meaning. */
guint cg_reader_bytes_metric (CgReader *reader);

/* As cg_reader_adopt_standard_metric(), for pprof's names too, such as "cpu" and "inuse_space". */
void cg_reader_describe_pprof_metric (CgMetric *metric);

/* Declares such a metric, so that a profile can be compared with pprof's. */
guint cg_reader_pprof_metric (CgReader *reader, const char *name, CgUnit unit);
