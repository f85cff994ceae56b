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

typedef struct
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
} CgFormat;
