/* Goes through every stack that has a cost, for the formats that list stacks. */
#pragma once

#include "export/cg-export.h"

/* The frame under a function of an estimated tree that stands for its callees below the cut-off. */
#define CG_SMALL_CALLEES "[callees below the cut-off]"

typedef struct
{
  /* Outermost first. The last is CG_NONE for CG_SMALL_CALLEES. */
  CgIds path;
  gsize n_shared;   /* how many of them the stack before had too */
  gint64 *costs[2]; /* by side, then by metric, derived ones too */
} CgExportedStack;

/* Returns FALSE to stop. */
typedef gboolean (*CgStackFunc) (const CgExportedStack *stack, gpointer data);

/* A call graph gives its estimated stacks, cut off in the export's metric. */
void cg_each_stack (const CgExport *export, CgStackFunc visit, gpointer data);
