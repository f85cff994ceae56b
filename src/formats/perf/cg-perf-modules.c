/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf counts addresses from the start of each module, so those of different modules overlap, and
 * lying between a module's lowest and highest address says little. A module is taken only where
 * known code of it is close by, and that of no other module is. */

#include "formats/perf/cg-perf-modules.h"
#include "base/containers/cg-bisect.h"

/* Functions that are this close are likely to come from one source file. */
#define NEAR (4 << 10)
/* A function that the stray calls is evidence from further away. */
#define NEAR_FOR_A_CALLEE (64 << 10)
/* Where more functions than this lie around a stray, they are of too many modules to choose from.
 */
#define MAX_NEIGHBOURS 16384
#define SEVERAL CG_NONE

/* What was seen of a function's code. */
typedef struct
{
  /* The identity. */
  guint64 start;
  CgStringId module;
  guint32 padding; /* always 0, as it is hashed too */

  guint64 last;
} Span;

typedef struct
{
  /* The identity. */
  guint64 start;
  CgStringId name;
  guint32 padding;

  CgStringId callee_module; /* of the callees that are near; CG_NO_STRING, one, or SEVERAL */
  CgStringId module;
  guint64 last;
} Stray;

struct _CgPerfModules
{
  CG_VEC (Span) spans;
  CgIndex span_index;
  CG_VEC (Stray) strays;
  CgIndex stray_index;
};

CgPerfModules *
cg_perf_modules_new (void)
{
  return g_new0 (CgPerfModules, 1);
}

CgPerfModules *
cg_perf_modules_copy (const CgPerfModules *self)
{
  CgPerfModules *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->spans);
  cg_index_unshare (&copy->span_index);
  cg_vec_unshare (&copy->strays);
  cg_index_unshare (&copy->stray_index);
  return copy;
}

void
cg_perf_modules_free (CgPerfModules *self)
{
  cg_vec_clear (&self->spans);
  cg_index_clear (&self->span_index);
  cg_vec_clear (&self->strays);
  cg_index_clear (&self->stray_index);
  g_free (self);
}

void
cg_perf_modules_add_code (CgPerfModules *self, CgPerfStretch code, CgStringId module)
{
  Span span = { .start = code.start, .module = module };
  guint32 row =
      cg_index_intern_record (&self->span_index, &self->spans, &span, offsetof (Span, last));

  self->spans.data[row].last = MAX (self->spans.data[row].last, code.address);
}

guint32
cg_perf_modules_add_stray (CgPerfModules *self, CgPerfStretch code, CgStringId name)
{
  Stray stray = { .start = code.start, .name = name };
  guint32 row = cg_index_intern_record (&self->stray_index, &self->strays, &stray,
                                        offsetof (Stray, callee_module));

  self->strays.data[row].last = MAX (self->strays.data[row].last, code.address);
  return row;
}

/* The bytes between a stray and other code, or 0 if they overlap. */
static guint64
get_distance (const Stray *stray, guint64 start, guint64 last)
{
  if (start > stray->last)
    return start - stray->last;
  return last < stray->start ? stray->start - last : 0;
}

/* Adds @module to a choice that is CG_NO_STRING, one module, or SEVERAL. */
static void
propose (CgStringId *choice, CgStringId module)
{
  *choice = *choice == CG_NO_STRING || *choice == module ? module : SEVERAL;
}

void
cg_perf_modules_add_callee (CgPerfModules *self, guint32 stray, CgPerfStretch code,
                            CgStringId module)
{
  Stray *caller = &self->strays.data[stray];

  if (get_distance (caller, code.start, code.address) <= NEAR_FOR_A_CALLEE)
    propose (&caller->callee_module, module);
}

static int
compare_starts (const void *first, const void *second)
{
  const Span *a = first, *b = second;

  return (a->start > b->start) - (a->start < b->start);
}

static gsize
count_spans_before (const CgPerfModules *self, guint64 address)
{
  return cg_bisect (i, 0, self->spans.len, self->spans.data[i].start < address);
}

static CgStringId
choose_module (const CgPerfModules *self, const Stray *stray)
{
  gsize first = count_spans_before (self, stray->start - MIN (stray->start, NEAR_FOR_A_CALLEE));
  gsize end = count_spans_before (self, stray->last + MIN (G_MAXUINT64 - stray->last, NEAR));
  const Span *spans = self->spans.data;
  g_auto (CgMap) ruled_out = { 0 };
  CgStringId same = CG_NO_STRING, near = CG_NO_STRING;

  if (end - first > MAX_NEIGHBOURS)
    return CG_NO_STRING;

  /* A module that has another function at the stray's addresses cannot be the one. */
  for (gsize i = first; i < end; i++)
    if (spans[i].start == stray->start)
      propose (&same, spans[i].module);
    else if (get_distance (stray, spans[i].start, spans[i].last) == 0)
      cg_map_set (&ruled_out, spans[i].module, TRUE);
  /* Now and then perf prints the very same function under its symbol, with the module. */
  if (same != CG_NO_STRING && same != SEVERAL)
    return same;

  if (cg_map_get (&ruled_out, stray->callee_module) == CG_NONE)
    near = stray->callee_module;
  for (gsize i = first; i < end; i++)
    if (get_distance (stray, spans[i].start, spans[i].last) <= NEAR
        && cg_map_get (&ruled_out, spans[i].module) == CG_NONE)
      propose (&near, spans[i].module);
  return near != SEVERAL ? near : CG_NO_STRING;
}

static void
choose_missing_modules (CgPerfModules *self, GCancellable *cancellable)
{
  qsort (self->spans.data, self->spans.len, sizeof (Span), compare_starts);
  for (gsize i = 0; i < self->strays.len && !g_cancellable_is_cancelled (cancellable); i++)
    if (self->strays.data[i].module == CG_NO_STRING)
      self->strays.data[i].module = choose_module (self, &self->strays.data[i]);
}

void
cg_perf_modules_resolve (CgPerfModules *self, GCancellable *cancellable)
{
  if (self->strays.len == 0 || self->spans.len == 0)
    return;
  choose_missing_modules (self, cancellable);

  /* Strays lie side by side, as glibc's malloc and free do, so one that is placed places others. */
  for (gsize i = 0; i < self->strays.len; i++)
    {
      const Stray *stray = &self->strays.data[i];

      if (stray->module != CG_NO_STRING)
        cg_vec_push (&self->spans,
                     (Span){ .start = stray->start, .module = stray->module, .last = stray->last });
    }
  choose_missing_modules (self, cancellable);
}

CgStringId
cg_perf_modules_get (const CgPerfModules *self, guint32 stray)
{
  return self->strays.data[stray].module;
}
