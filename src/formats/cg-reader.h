/* What a format's reader is given, and what all readers share. */
#pragma once

#include "base/cg-input.h"
#include "model/cg-builder.h"

typedef struct
{
  const char *path; /* "-" for standard input */
  CgInput *input;   /* at its first byte; NULL where @path is a folder */
  CgBuilder *builder;
  CgProgress *progress;
  GCancellable *cancellable;

  /* Private. */
  GArray *warnings;
  gboolean has_warned_of_cut;
} CgReader;

/* Notes damage that the reader survives. @message is translated, starts in lower case, has no full
 * stop and must outlive the reader. Each message becomes one warning, with the first place in the
 * input and the number of times that it occurred. */
void cg_reader_skip (CgReader *reader, const char *message);

/* A warning about the file as a whole, worded as for cg_reader_skip(). Repeats are dropped. */
void cg_reader_warn (CgReader *reader, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Warns that the file ends early, and that what came before was kept. */
void cg_reader_warn_of_cut (CgReader *reader);

/* The function with this name, demangled where it needs to be. See cg_builder_function(). */
CgFunctionId cg_reader_function (CgReader *reader, CgStringId name, CgStringId module,
                                 CgStringId key, CgStringId file);

/* Code without a symbol in the sampling formats: "[libc.so.6]", or "[unknown]" without a module. */
CgFunctionId cg_reader_unknown_function (CgReader *reader, CgStringId module);

/* For the loader: moves the warnings to the profile, each headed by @name. */
void cg_reader_flush_warnings (CgReader *reader, const char *name);
void cg_reader_clear (CgReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgReader, cg_reader_clear)
