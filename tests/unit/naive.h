/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A naive model of the analysis of stacks. A function is a letter and a stack a word, so each cost
 * is a sum over the words that begin with, end in or hold some text. */

#pragma once

#include "unit/cg-test-engine.h"

#define NAIVE_LETTERS "abcdef"
#define NAIVE_DEPTH 7

/* Outermost first. */
typedef struct
{
  char names[NAIVE_DEPTH + 1];
  char lines[NAIVE_DEPTH + 1];   /* '1' or '2' */
  char inlined[NAIVE_DEPTH + 1]; /* 'i' or '-' */
} NaivePath;

/* The letters are 0 where there is no such filter. */
typedef struct
{
  char focus[2];
  char exclude;
  char hide;
  char thread;
  gboolean hides_system;
  gboolean merges_inlined;
  gboolean collapses_recursion;
  gboolean normalizes;
  CgRange ranges[2];
} NaiveQuery;

/* A sample, or a timed call, as it shows. */
typedef struct
{
  CgSide side;
  char word[NAIVE_DEPTH + 1];
  NaivePath frames; /* the same, with lines */
  gint64 costs[2];
  gboolean is_call; /* one of its own, and not charged to its caller */
  gint64 duration;
  gint64 self;         /* with what is charged to it */
  gboolean is_passage; /* a call that shows only for the sake of its callees */
} NaiveStack;

typedef struct
{
  NaiveQuery query;
  guint n_sides;
  guint n_real;
  CG_VEC (NaiveStack) stacks;
} Naive;

/* Seed 0 and every fourth after it give no filter at all. Times are below @length. */
NaiveQuery naive_query_new (guint32 seed, gint64 length);
CgQuery *naive_query_convert (const NaiveQuery *query);
/* A stack of the profile that is being built. */
CgStackId naive_add_stack (CgBuilder *builder, const NaivePath *path, char thread);
/* Fills in how a stack shows, and returns whether the filters keep it. */
gboolean naive_show (const NaiveQuery *query, const NaivePath *path, char thread,
                     NaiveStack *shown);
/* Holds every table and tree to the model. A derived metric must be twice the first less the
 * second. */
void naive_check (const Naive *naive, CgAggregate *aggregate);
