/* One limit of the regression gate, held against a comparison. */
#pragma once

#include "analysis/cg-ranking.h"
#include "cli/cg-cli.h"

typedef struct
{
  const char *text;  /* "[FUNCTION:]METRIC=LIMIT" */
  const char *limit; /* its last part */
  guint metric;
  CgFunctionId function; /* CG_NONE for the total */
  gint64 before;
  gint64 after;
  gint64 allowed; /* the largest increase that passes */
  gboolean has_passed;

  /* What is behind a failure. */
  GArray *functions; /* of CgRank */
  CgIds stacks;      /* leaves */
} CgVerdict;

/* Fails if the limit cannot be read, or names a metric or function that is not there. */
gboolean cg_verdict_init (CgVerdict *verdict, const CgCli *cli, CgRows *functions, const char *text,
                          GError **error);
void cg_verdict_clear (CgVerdict *verdict);
