/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-grid.h"

#include "base/cg-escape.h"

/* A cell that is wider than this pushes the rest of its own row to the right, and does not widen
 * its column further. */
#define MAX_WIDTH 72

struct _CgGrid
{
  char *alignments;
  guint n_columns;
  guint *widths;
  GPtrArray *cells;
};

CgGrid *
cg_grid_new (const char *alignments)
{
  CgGrid *grid = g_new (CgGrid, 1);

  *grid = (CgGrid){ g_strdup (alignments), strlen (alignments), g_new0 (guint, strlen (alignments)),
                    g_ptr_array_new_with_free_func (g_free) };
  return grid;
}

void
cg_grid_free (CgGrid *grid)
{
  g_free (grid->alignments);
  g_free (grid->widths);
  g_ptr_array_unref (grid->cells);
  g_free (grid);
}

static guint
measure (const char *text)
{
  guint width = 0;

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      width += c < 0x300 ? 1 : g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
    }
  return width;
}

void
cg_grid_add (CgGrid *grid, const char *text)
{
  char *cell = cg_escape_controls_dup (text ?: "");
  guint *width = &grid->widths[grid->cells->len % grid->n_columns];
  guint wanted = measure (cell);

  *width = MAX (*width, MIN (wanted, MAX_WIDTH));
  g_ptr_array_add (grid->cells, cell);
}

void
cg_grid_take (CgGrid *grid, char *text)
{
  cg_grid_add (grid, text);
  g_free (text);
}

void
cg_grid_write (const CgGrid *grid, CgOutput *output)
{
  GString *out = output->buffer;

  for (guint i = 0; i < grid->cells->len; i++)
    {
      guint column = i % grid->n_columns;
      const char *cell = grid->cells->pdata[i];
      guint width = measure (cell);
      int padding = grid->widths[column] - MIN (width, grid->widths[column]);
      gboolean is_right = grid->alignments[column] == 'r';

      if (grid->widths[column] > 0)
        g_string_append_printf (out, "%*s%s%*s  ", is_right ? padding : 0, "", cell,
                                is_right ? 0 : padding, "");
      if (column + 1 < grid->n_columns)
        continue;
      while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate (out, out->len - 1);
      g_string_append_c (out, '\n');
      if (!cg_output_pass (output))
        return;
    }
}
