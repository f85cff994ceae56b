/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the packets in a stream that LTTng has written, without decoding them. Both the reader and
 * its decoders use this. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 content_size; /* without the padding */
  guint64 start;        /* the value of the trace's clock when it was begun */
} CgCtfPacket;

/* Returns the whole CgCtfPackets of a file of @size bytes, or NULL if it is no stream that can be
 * followed. *@end becomes where the last of them ends. */
GArray *cg_ctf_list_packets (int fd, guint64 size, guint64 *end);

/* Copies bytes of one file to the end of another. FALSE if that fails. */
gboolean cg_ctf_copy_bytes (int from, guint64 offset, guint64 length, int to);
