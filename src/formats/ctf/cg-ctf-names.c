/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-names.h"

#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-reader-names.h"

#include <glib/gstdio.h>

/* LTTng records the build id of every file that has one. For the others there is only their age. */
static void
describe_binary (gpointer data, CgMappingId mapping, CgRecordedBinary *recorded)
{
  GStatBuf info;

  if (g_stat (((CgReader *) data)->path, &info) == 0)
    recorded->recorded_at = info.st_mtime;
}

static void
warn_of_unnamed (CgReader *reader, const CgFrame *frame)
{
  const CgProfile *profile = reader->builder->profile;

  if (frame->mapping == CG_NONE)
    cg_reader_warn (
        reader,
        _ ("some functions are named by their addresses, as the trace does not say which files "
           "hold them; record the events “lttng_ust_statedump:*” and “lttng_ust_lib:*” too"));
  else
    cg_reader_warn (reader,
                    _ ("some functions of “%s” are named by their addresses, as no symbols were "
                       "found for them"),
                    cg_profile_string (profile, profile->mappings.data[frame->mapping].path));
}

gboolean
cg_ctf_name_frames (CgReader *reader, GError **error)
{
  const CgProfile *profile = reader->builder->profile;

  /* An address is where a function starts, so it tells that function apart even without a name. */
  for (CgFrameId id = 0; id < profile->frames.len; id++)
    {
      const CgFrame *frame = &profile->frames.data[id];
      CgStringId module =
          frame->mapping != CG_NONE ? profile->mappings.data[frame->mapping].path : CG_NO_STRING;

      cg_builder_set_symbols (
          reader->builder, id,
          &(CgSymbol){ cg_reader_address_function (reader, module, frame->address) }, 1);
    }
  cg_name_frames (reader, &(CgFrameNaming){ .describe = describe_binary, .data = reader });
  for (CgFrameId id = 0;
       id < profile->frames.len && !g_cancellable_is_cancelled (reader->cancellable); id++)
    if (cg_frame_is_unnamed (profile, id))
      warn_of_unnamed (reader, &profile->frames.data[id]);
  return !g_cancellable_set_error_if_cancelled (reader->cancellable, error);
}
