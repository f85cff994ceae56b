/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sites are walked depth first. The folded stack of the current site is kept in one array, with
 * a log to undo its changes, so each site takes constant time however deep it is. */

#include "analysis/aggregate/cg-recursion-fold.h"

#include "base/cg-cancel.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-trie.h"

/* One frame of the folded stack. */
typedef struct
{
  CgFunctionId function;
  CgSiteId site;
} Step;

/* What entering a function overwrote, so that it can be restored. */
typedef struct
{
  guint32 depth;
  Step step;
  CgFunctionId function;
  guint32 function_depth;
} Undo;

/* A site of the profile whose callees are being walked. */
typedef struct
{
  guint32 next_child;
  guint32 end_child;
  guint32 n_undos; /* the length of the undo log before the site was entered */
  guint32 depth;   /* of its folded stack */
  CgSiteId folded; /* where that stack ends */
} OpenSite;

typedef struct
{
  const CgAggregate *aggregate;
  const CgAggregateSide *side_data;
  guint32 *first_frames; /* for each of the profile's frames, the new frame of its first symbol */
  CgTrie sites;
  CG_VEC (Step) steps;
  guint32 *function_depths; /* where each function was last put in `steps`, or CG_NONE */
  CG_VEC (Undo) undos;
} RecursionFolder;

/* Each symbol becomes a frame of its own, as a fold can cut an inline chain. */
static void
split_frames (RecursionFolder *self, CgProfile *folded)
{
  const CgProfile *profile = self->side_data->profile;

  for (CgFrameId id = 0; id < profile->frames.len; id++)
    {
      CgFrame frame = profile->frames.data[id];

      self->first_frames[id] = folded->frames.len;
      for (guint32 i = 0; i < frame.n_symbols; i++)
        cg_vec_push (&folded->frames,
                     (CgFrame){ frame.address, frame.mapping, frame.first_symbol + i, 1 });
    }
}

/* All unnamed code of a module is one function. Coming back to that is no sign of recursion, and
 * must not drop the functions in between. */
static gboolean
can_fold (const RecursionFolder *self, const OpenSite *open, CgFunctionId function, guint32 depth)
{
  return depth < open->depth && self->steps.data != NULL
         && self->steps.data[depth].function == function
         && (depth + 1 == open->depth
             || !(cg_aggregate_get_function (self->aggregate, function)->flags
                  & CG_FUNCTION_CATCH_ALL));
}

/* When a function recurs, its innermost frame replaces the earlier one, because the cost arises
 * on the innermost frame's line. */
static void
enter_function (RecursionFolder *self, OpenSite *open, CgFunctionId function, CgFrameId frame)
{
  guint32 depth = self->function_depths[function];
  CgSiteId parent = open->folded;

  if (can_fold (self, open, function, depth))
    {
      CG_ASSUME (self->sites.nodes.data != NULL);
      parent = self->sites.nodes.data[self->steps.data[depth].site].parent;
    }
  else
    depth = open->depth;

  cg_vec_extend (&self->steps, (gsize) depth + 1, 0xff);
  cg_vec_push (&self->undos,
               (Undo){ depth, self->steps.data[depth], function, self->function_depths[function] });
  open->folded = cg_trie_child (&self->sites, parent, frame);
  open->depth = depth + 1;
  self->steps.data[depth] = (Step){ function, open->folded };
  self->function_depths[function] = depth;
}

static void
enter_frame (RecursionFolder *self, OpenSite *open, CgFrameId id)
{
  const CgProfile *profile = self->side_data->profile;
  CgFrameId frame = self->first_frames[id];

  CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[id])
    {
      if (symbol->flags & CG_SYMBOL_ROOT)
        {
          open->depth = 0;
          open->folded = CG_NONE;
        }
      /* A hidden frame is kept only before the first shown one, where it takes the cost if no
       * shown frame follows. */
      if (cg_symbol_is_shown (self->aggregate, self->side_data, symbol))
        enter_function (self, open, self->side_data->joined[symbol->function], frame);
      else if (open->depth == 0)
        open->folded = cg_trie_child (&self->sites, open->folded, frame);
      frame++;
    }
}

static void
undo_until (RecursionFolder *self, gsize n_undos)
{
  while (self->undos.len > n_undos)
    {
      Undo undo = self->undos.data[--self->undos.len];

      self->steps.data[undo.depth] = undo.step;
      self->function_depths[undo.function] = undo.function_depth;
    }
}

/* Returns the folded site for each of the profile's sites, or NULL if it is cancelled. */
static CgSiteId *
fold_sites (RecursionFolder *self, GCancellable *cancellable)
{
  const CgProfile *profile = self->side_data->profile;
  guint32 n_sites = profile->sites.len;
  g_autofree CgSiteId *folded = cg_bulk_new (CgSiteId, n_sites);
  g_autofree guint32 *starts = NULL;
  g_autofree CgSiteId *children = NULL;
  CG_VEC (OpenSite) open = { 0 };

  /* An extra site, numbered n_sites, stands in as the parent of the roots. */
  for (CgSiteId site = 0; site < n_sites; site++)
    folded[site] = MIN (profile->sites.data[site].parent, n_sites);
  children = cg_buckets_sort (folded, n_sites, n_sites + 1, &starts);

  cg_vec_push (&open, (OpenSite){ starts[n_sites], starts[n_sites + 1], .folded = CG_NONE });
  for (gsize step = 0; open.len > 0 && !cg_is_cancelled_at (cancellable, step); step++)
    {
      OpenSite *parent = &cg_vec_last (&open);

      if (parent->next_child < parent->end_child)
        {
          CgSiteId site = children[parent->next_child++];
          OpenSite child = { starts[site], starts[site + 1], self->undos.len, parent->depth,
                             parent->folded };

          enter_frame (self, &child, profile->sites.data[site].frame);
          folded[site] = child.folded;
          cg_vec_push (&open, child);
        }
      else
        {
          undo_until (self, parent->n_undos);
          open.len--;
        }
    }
  cg_vec_clear (&open);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&folded);
}

CgProfile *
cg_recursion_fold (const CgAggregate *aggregate, CgSide side, GCancellable *cancellable)
{
  const CgProfile *profile = aggregate->sides[side].profile;
  g_autofree guint32 *first_frames = cg_bulk_new (guint32, profile->frames.len);
  g_autofree guint32 *function_depths = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  g_autofree CgSiteId *folded_sites = NULL;
  RecursionFolder self = { aggregate, &aggregate->sides[side], first_frames,
                           .function_depths = function_depths };
  CgProfile *folded = g_memdup2 (profile, sizeof *profile);

  memset (&folded->frames, 0, sizeof folded->frames);
  memset (&folded->sites, 0, sizeof folded->sites);
  memset (&folded->stacks, 0, sizeof folded->stacks);
  split_frames (&self, folded);
  folded_sites = fold_sites (&self, cancellable);

  for (gsize i = 0; i < self.sites.nodes.len; i++)
    cg_vec_push (&folded->sites,
                 (CgSite){ self.sites.nodes.data[i].parent, self.sites.nodes.data[i].key });
  for (CgStackId i = 0; i < profile->stacks.len && folded_sites != NULL; i++)
    cg_vec_push (&folded->stacks, (CgStack){ folded_sites[profile->stacks.data[i].site],
                                             profile->stacks.data[i].track });
  cg_trie_clear (&self.sites);
  cg_vec_clear (&self.steps);
  cg_vec_clear (&self.undos);
  if (folded_sites == NULL)
    g_clear_pointer (&folded, cg_recursion_fold_free);
  return folded;
}

void
cg_recursion_fold_free (CgProfile *folded)
{
  cg_vec_clear (&folded->frames);
  cg_vec_clear (&folded->sites);
  cg_vec_clear (&folded->stacks);
  g_free (folded);
}
