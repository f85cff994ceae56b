/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-components.h"

#include "base/containers/cg-vec.h"

typedef struct
{
  guint32 node;
  guint32 next_edge;
  guint32 lowest; /* the earliest visited node that it can reach and that has no component yet */
} Visit;

guint32 *
cg_components_find (guint32 n_nodes, const guint32 *first_edges, const guint32 *targets,
                    guint32 *n_components)
{
  guint32 *components = cg_bulk_new_ids (n_nodes);
  g_autofree guint32 *orders = cg_bulk_new_ids (n_nodes);
  g_auto (CgIds) waiting = { 0 };
  CG_VEC (Visit) path = { 0 };
  guint32 n_visited = 0;

  *n_components = 0;
  for (guint32 start = 0; start < n_nodes; start++)
    for (guint32 next = orders[start] == CG_NONE ? start : CG_NONE;
         next != CG_NONE || path.len > 0;)
      {
        Visit *visit;

        if (next != CG_NONE)
          {
            orders[next] = n_visited++;
            cg_vec_push (&waiting, next);
            cg_vec_push (&path, (Visit){ next, first_edges[next], orders[next] });
            next = CG_NONE;
          }

        visit = &cg_vec_last (&path);
        if (visit->next_edge < first_edges[visit->node + 1])
          {
            guint32 target = targets[visit->next_edge++];

            if (orders[target] == CG_NONE)
              next = target;
            else if (components[target] == CG_NONE)
              visit->lowest = MIN (visit->lowest, orders[target]);
            continue;
          }

        if (visit->lowest == orders[visit->node])
          {
            while (components[visit->node] == CG_NONE)
              components[waiting.data[--waiting.len]] = *n_components;
            (*n_components)++;
          }
        if (--path.len > 0)
          cg_vec_last (&path).lowest = MIN (cg_vec_last (&path).lowest, visit->lowest);
      }
  cg_vec_clear (&path);
  return components;
}
