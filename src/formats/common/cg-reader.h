/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a format's reader is given, and what all readers share. */
#pragma once

#include "base/io/cg-input.h"
#include "model/cg-builder.h"
#include "symbols/binaries/cg-binary-search.h"

typedef struct _CgFormat CgFormat;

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

  gboolean is_followed;  /* The file is growing, so cg_reader_pause() is worth its cost. */
  gpointer paused_state; /* what the format gave to that, or NULL */

  /* Private. */
  GDestroyNotify free_paused_state;
  CgBuilder *paused_builder;
  GArray *paused_warnings;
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

/* For a format that has come to the end of a followed file, and can go on from there. This puts the
 * builder and the warnings aside, and gives the reader copies to finish; see
 * cg_builder_copy_heap_profile(). Once the file has grown, the format is asked to read again, with
 * the first builder and with @state as `paused_state`, which it then takes back. */
void cg_reader_pause (CgReader *reader, gpointer state, GDestroyNotify free_state);

/* For the loader: drops the copies, and lets the input go on under the reader's cancellable. */
void cg_reader_resume (CgReader *reader);

/* For the loader: moves the warnings to the profile, each headed by @name. */
void cg_reader_flush_warnings (CgReader *reader, const char *name);
void cg_reader_clear (CgReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgReader, cg_reader_clear)
