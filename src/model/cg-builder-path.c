/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the site of a whole stack.
 *
 * Walking down the trie waits for memory at each frame, since each step needs the one before. But
 * the frames alone give a hash of each beginning of the stack, and a table by that hash guesses its
 * site. The processor fetches all guesses at once. Each is checked, so a wrong one only costs the
 * ordinary step. */

#include "base/containers/cg-hash.h"
#include "model/cg-builder.h"

#define BATCH 64
#define MIN_GUESSES 256
#define MAX_GUESSES (1 << 22)
#define GUESSES_PER_SITE 2

/* A larger table starts empty, and learns again. Its length is a power of two. */
static void
make_room_for_guesses (CgBuilder *builder)
{
  gsize length = builder->site_guesses.len;

  if (length > builder->draft->sites.len * GUESSES_PER_SITE || length >= MAX_GUESSES)
    return;
  builder->site_guesses.len = 0;
  cg_vec_extend (&builder->site_guesses, MAX (length * 4, MIN_GUESSES), 0xff);
}

static inline gboolean
is_site_of (const CgProfile *profile, CgSiteId site, CgSiteId parent, CgFrameId frame)
{
  return site != CG_NONE && profile->sites.data[site].parent == parent
         && profile->sites.data[site].frame == frame;
}

CgSiteId
cg_builder_path (CgBuilder *builder, const CgFrameId *frames, gsize n_frames,
                 GCancellable *cancellable)
{
  const CgProfile *profile = builder->draft;
  CgSiteId site = CG_NONE;
  guint64 hash = 0;

  make_room_for_guesses (builder);
  for (gsize first = 0;
       first < n_frames && (first == 0 || !cg_is_cancelled_at (cancellable, first)); first += BATCH)
    {
      gsize n = MIN (n_frames - first, BATCH);
      CgSiteId *guesses[BATCH];

      for (gsize i = 0; i < n; i++)
        {
          hash = cg_hash_number (hash + frames[first + i] + 1);
          guesses[i] = &builder->site_guesses.data[hash & (builder->site_guesses.len - 1)];
          __builtin_prefetch (guesses[i]);
        }
      for (gsize i = 0; i < n; i++)
        if (*guesses[i] != CG_NONE)
          __builtin_prefetch (&profile->sites.data[*guesses[i]]);
      for (gsize i = 0; i < n; i++)
        {
          if (!is_site_of (profile, *guesses[i], site, frames[first + i]))
            *guesses[i] = cg_builder_site (builder, site, frames[first + i]);
          site = *guesses[i];
        }
    }
  return site;
}
