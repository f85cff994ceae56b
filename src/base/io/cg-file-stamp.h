/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a file was like at one moment, so that growth can be told from replacement later. Any thread
 * may call these. They read at most a few kilobytes. */
#pragma once

#include "base/cg-base.h"

/* Zeroed, it stands for a file that is empty, missing or not a regular one. */
typedef struct
{
  guint64 inode;
  guint64 size;
  gint64 modified_at; /* in microseconds of Unix time */
  guint32 end_hash;   /* of the last bytes */
} CgFileStamp;

typedef enum
{
  CG_FILE_SAME,
  CG_FILE_TOUCHED, /* It was written to, and ends as it did. */
  CG_FILE_GROWN,
  CG_FILE_REPLACED,
} CgFileChange;

CgFileStamp cg_file_stamp_take (const char *path);

/* A file has grown if it is longer, and still has the bytes that it ended with. */
CgFileChange cg_file_stamp_compare (const CgFileStamp *stamp, const char *path);
