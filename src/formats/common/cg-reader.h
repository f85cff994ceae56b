/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a format's reader is given, and what all readers share. */
#pragma once

#include "base/io/cg-input.h"
#include "model/cg-builder.h"
#include "symbols/binaries/cg-binary-search.h"

typedef struct _CgFormat CgFormat;
typedef struct _CgPause CgPause;

typedef struct
{
  const char *path;  /* "-" for standard input */
  CgInput *input;    /* at its first byte; NULL where @path is a folder */
  CgFileStamp stamp; /* of the file, as it was when the reading began */
  CgBuilder *builder;
  const CgBinarySearch *binaries; /* where to look for the programs that the profile names */
  gboolean is_by_detail;          /* see CgReadOptions */
  const CgFormat *const *formats; /* all that there are, up to a NULL */
  CgProgress *progress;
  GCancellable *cancellable;

  gboolean is_followed; /* The file is growing; see cg-pause.h. */

  /* Private. */
  CgPause *pause; /* NULL unless the format has paused */
  gboolean must_start_over;
  GArray *warnings;
  gboolean has_warned_of_cut;
} CgReader;

/* Warnings. A message is translated, starts in lower case and has no full stop.
 *
 * The regression gate must not take missing costs for an improvement. So a reader tells the
 * warnings after which costs may be missing (skip, loss and cut) from those after which all costs
 * are still there (note and warn). */

/* A damaged record that may have held costs was left out. @message must outlive the reader. Each
 * message becomes one warning, with the first place in the input and the number of repeats. */
void cg_reader_skip (CgReader *reader, const char *message);

/* As cg_reader_skip(), for damage that loses no cost, such as a name that is not defined. */
void cg_reader_note (CgReader *reader, const char *message);

/* A warning about the file as a whole, whose costs are all there. Repeats are dropped. */
void cg_reader_warn (CgReader *reader, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The recorder says that it dropped data or stopped early. The message should use the word "lost".
 * @n_samples is how many samples are missing, or 0 where the file does not tell. */
void cg_reader_warn_of_loss (CgReader *reader, guint64 n_samples, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Warns that the file ends early, and that what came before was kept. */
void cg_reader_warn_of_cut (CgReader *reader);

/* For cg-pause.c: a copy of the private list of warnings. */
GArray *cg_reader_copy_warnings (CgReader *reader);

/* For the loader: moves the warnings to the profile, each headed by @name. */
void cg_reader_flush_warnings (CgReader *reader, const char *name);
void cg_reader_clear (CgReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgReader, cg_reader_clear)
