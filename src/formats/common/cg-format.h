/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each reader says of its format. A format is told from the content alone, before any reader
 * runs. */
#pragma once

#include "formats/common/cg-reader.h"

typedef enum
{
  CG_SNIFF_NO,
  CG_SNIFF_YES,
  CG_SNIFF_MORE, /* only a longer head can tell */
} CgSniff;

/* One way to record a profile, for a newcomer to copy. */
typedef struct
{
  guint rank;          /* Those of all formats are listed from the lowest rank up. */
  const char *purpose; /* marked with N_() */
  const char *command;
} CgRecipe;

struct _CgFormat
{
  const char *name;  /* as in JSON */
  const char *title; /* for people; marked with N_() */

  /* Looks at the first bytes of a file: about 256 KiB, and up to 64 MiB while a format asks for
   * more and none says yes. @is_whole says that no more will come. Zero bytes follow @head. */
  CgSniff (*sniff) (CgText head, gboolean is_whole);

  /* Whether a folder is a profile. Either function may be NULL. */
  gboolean (*sniff_folder) (const char *path);

  /* Fills the reader's builder. An error gives the place and the cause, in lower case and without a
   * full stop; the loader puts the file's name before it. */
  gboolean (*read) (CgReader *reader, GError **error);

  /* All that follows may be NULL. */

  const CgRecipe *recipes;       /* ends with a zeroed one */
  const CgMetricPreset *presets; /* likewise */

  /* How many bytes reading a folder adds to the progress, or 0 if there is no telling. */
  guint64 (*measure_folder) (const char *path, GCancellable *cancellable);

  /* For a recorder that spreads one run over several files: the other files of the run that @path
   * belongs to. It reads the start of each candidate, and never returns NULL. */
  GStrv (*find_siblings) (const char *path);

  /* Whether the names of two or more files say that they are dumps of one process. */
  gboolean (*are_series) (const char *const *paths);

  /* Whether the recorder leaves an empty file at @path when it writes @other. */
  gboolean (*leaves_empty_file) (const char *path, const char *other);
};
