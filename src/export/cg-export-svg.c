/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A flame graph that needs no script: each box has its details as a tooltip. */

#include "analysis/code/cg-line-table.h"
#include "analysis/layout/cg-flame.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "base/cg-escape.h"
#include "export/cg-export.h"
#include "report/cg-describe.h"
#include "report/cg-palette.h"
#include "symbols/names/cg-fit-name.h"

#define WIDTH 1600
#define MARGIN 10
#define TOP 36
#define ROW_HEIGHT 18
#define CHARACTER_WIDTH 7.3 /* of the 12-pixel monospace font */
#define MIN_BOX_WIDTH 0.5
#define SCHEME ((CgScheme){ FALSE, FALSE })

static void
put_attribute (GString *out, const char *name, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, " %s=\"%s\"", name,
                          g_ascii_formatd (text, sizeof text, "%.1f", value));
}

static void
put_label (GString *out, const char *name, double x, double y, double width)
{
  glong n_fitting = (width - 6) / CHARACTER_WIDTH;
  g_autofree char *label = NULL;

  if (n_fitting < 3)
    return;
  label = cg_fit_name (name, n_fitting);
  g_string_append (out, "<text");
  put_attribute (out, "x", x + 3);
  put_attribute (out, "y", y + ROW_HEIGHT - 5);
  cg_escape_xml (g_string_append_c (out, '>'), label);
  g_string_append (out, "</text>");
}

static void
put_box (GString *out, const CgFlame *flame, const CgFlameBox *box, CgSystemCode *system,
         const CgLineTable *lines)
{
  double x = MARGIN + box->left * (WIDTH - 2 * MARGIN);
  double y = TOP + (double) box->depth * ROW_HEIGHT;
  double width = (box->right - box->left) * (WIDTH - 2 * MARGIN);
  g_autofree char *cost = box->rows != NULL
                              ? cg_describe_row (box->rows, box->row, flame->metric, CG_STYLE_EXACT)
                              : NULL;
  g_autofree char *name = box->rows != NULL ? cg_names_dup (NULL, flame->aggregate->profile_set,
                                                            cg_flame_box_get_function (box))
                                            : NULL;

  g_string_append (out, "<g>");
  if (box->rows != NULL)
    {
      g_autofree char *place = cg_line_table_dup_place (lines, cg_flame_box_get_function (box));

      cg_escape_xml (
          g_string_append (out, "<title>"),
          cg_aggregate_get_function (flame->aggregate, cg_flame_box_get_function (box))->name);
      cg_escape_xml (g_string_append_c (out, '\n'), cost);
      if (place != NULL)
        cg_escape_xml (g_string_append_c (out, '\n'), place);
      g_string_append (out, "</title>");
    }
  g_string_append (out, "<rect");
  put_attribute (out, "x", x);
  put_attribute (out, "y", y);
  put_attribute (out, "width", width > 2 ? width - 1 : width);
  put_attribute (out, "height", ROW_HEIGHT - 1);
  cg_color_append (g_string_append (out, " fill=\""),
                   box->rows != NULL
                       ? cg_palette_row (SCHEME, system, box->rows, box->row, flame->metric)
                       : cg_palette_neutral (SCHEME));
  g_string_append (out, "\"/>");
  if (name != NULL)
    put_label (out, name, x, y, width);
  g_string_append (out, "</g>\n");
}

/* The warnings go under the boxes, one in each row. */
static void
put_warnings (GString *out, const GPtrArray *warnings, guint top)
{
  for (guint i = 0; i < warnings->len; i++)
    {
      g_autofree char *text = g_strdup_printf (_ ("Warning: %s"), (char *) warnings->pdata[i]);

      g_string_append_printf (out, "<text x=\"%d\" y=\"%u\" font-family=\"sans-serif\">", MARGIN,
                              top + (i + 1) * ROW_HEIGHT);
      cg_escape_xml (out, text);
      g_string_append (out, "</text>\n");
    }
}

void
cg_export_write_svg (const CgExport *export, CgOutput *output)
{
  CgAggregate *aggregate = export->aggregate;
  g_autoptr (CgRowSet) roots = export->direction == CG_TOP_DOWN
                                   ? cg_top_down_new (aggregate, NULL)
                                   : cg_bottom_up_new (aggregate, NULL);
  g_autoptr (CgFlame) flame = cg_flame_new (roots, export->metric, export->zoom ?: &(CgIds){ 0 },
                                            MIN_BOX_WIDTH / WIDTH, output->cancellable);
  g_autoptr (CgLineTable) lines =
      cg_line_table_new (export->aggregate, export->metric, output->cancellable);
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  g_autofree char *title = cg_describe_drawing (aggregate, export->metric, roots->is_estimated);
  guint bottom = TOP + cg_flame_count_depths (flame) * ROW_HEIGHT;
  guint height = bottom + aggregate->warnings->len * ROW_HEIGHT + MARGIN;
  GString *out = output->buffer;

  g_string_append_printf (
      out,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\" "
      "font-family=\"monospace\" font-size=\"12\">\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n<text x=\"%d\" y=\"22\" "
      "font-size=\"15\" font-family=\"sans-serif\" font-weight=\"bold\">",
      WIDTH, height, WIDTH, height, MARGIN);
  cg_escape_xml (out, title);
  if (flame->is_shortened)
    cg_escape_xml (g_string_append (out, " · "), _ ("Outer levels only"));
  g_string_append (out, "</text>\n");
  for (gsize i = 0; i < flame->boxes.len && cg_output_pass (output); i++)
    put_box (out, flame, &flame->boxes.data[i], system, lines);
  put_warnings (out, aggregate->warnings, bottom);
  g_string_append (out, "</svg>\n");
}
