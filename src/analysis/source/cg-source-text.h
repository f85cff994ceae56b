/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text of a source file, and the little that can be told of it without knowing its language
 * well. It is frozen, so any thread may read it. Lines count from 1. */
#pragma once

#include "symbols/binaries/cg-debug-checksums.h"

typedef struct
{
  char *path;
  gint64 modified_at; /* in microseconds of Unix time */
  GBytes *bytes;
  guint32 n_lines;
  GStrv lines; /* valid UTF-8, without their ends */
  GStrv code;  /* the same without comments and the contents of strings */
} CgSourceText;

/* A text that is not read from disk, and so has no time. It keeps a reference to @bytes. */
CgSourceText *cg_source_text_new (const char *path, GBytes *bytes);

/* @path comes from cg_source_file_list(). Returns NULL if it cannot be read. */
CgSourceText *cg_source_text_read (const char *path);
void cg_source_text_free (CgSourceText *text);

/* FALSE for a line that is blank, holds only a comment or is not in the file. */
gboolean cg_source_text_is_code (const CgSourceText *text, gint64 line);

/* Whether the code of a line holds @word as a whole word. */
gboolean cg_source_text_mentions (const CgSourceText *text, gint64 line, const char *word);

/* Whether this is the file that had the checksum, whatever its line ends are now. */
gboolean cg_source_text_has_checksum (const CgSourceText *text, const guint8 *md5);

/* Returns a byte for each line number up to one past the last, which says whether the line may lie
 * in a function that is called @word. Returns NULL if no definition of one can be made out. */
guint8 *cg_source_text_mark_function (const CgSourceText *text, const char *word);

/* The word by which source code names a function: "push" for "ns::Stack<int>::push(int)". It is
 * NULL for one that has none or that a compiler may write itself, such as an operator or a
 * constructor. */
char *cg_source_word_of_function (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSourceText, cg_source_text_free)
