/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-painter.h"

#include "model/cg-units.h"
#include "symbols/names/cg-distinct-name.h"
#include "symbols/names/cg-fit-name.h"

#include <math.h>

#define MAX_SHAPED 4000
#define ICON_SIZE 16

/* A cache of shaped texts. Shaping is most of the cost of a frame, and the next frame has much the
 * same texts. One cache serves all widgets of a window, since they share its font. */
typedef struct
{
  PangoContext *source; /* the window's context, which `context` matched at `serial` */
  guint serial;
  PangoContext *context;
  GHashTable *layouts; /* by flags and text */
  float line_height;
  float character_width;
} Shaper;

static void
shaper_free (gpointer data)
{
  g_hash_table_unref (((Shaper *) data)->layouts);
  g_object_unref (((Shaper *) data)->context);
  g_free (data);
}

static PangoLayout *
shape (Shaper *shaper, const char *text, CgTextFlags flags)
{
  g_autofree char *key =
      g_strconcat (flags & CG_TEXT_BOLD ? "b" : "-", flags & CG_TEXT_SMALL ? "s" : "-", text, NULL);
  PangoLayout *layout = g_hash_table_lookup (shaper->layouts, key);
  g_autoptr (PangoAttrList) attributes = NULL;

  if (layout != NULL)
    return layout;
  if (g_hash_table_size (shaper->layouts) >= MAX_SHAPED)
    g_hash_table_remove_all (shaper->layouts);

  attributes = pango_attr_list_new ();
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  if (flags & CG_TEXT_BOLD)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  if (flags & CG_TEXT_SMALL)
    pango_attr_list_insert (attributes, pango_attr_scale_new (CG_SMALL_TEXT_SCALE));
  layout = pango_layout_new (shaper->context);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_text (layout, text, -1);
  g_hash_table_insert (shaper->layouts, g_steal_pointer (&key), layout);
  return layout;
}

static Shaper *
get_shaper (GtkWidget *widget)
{
  static GQuark key;
  GtkWidget *owner = GTK_WIDGET (gtk_widget_get_root (widget)) ?: widget;
  Shaper *shaper;

  key = key ?: g_quark_from_static_string ("cg-shaper");
  shaper = g_object_get_qdata (G_OBJECT (owner), key);
  if (shaper == NULL || shaper->source != gtk_widget_get_pango_context (owner)
      || shaper->serial != pango_context_get_serial (shaper->source))
    {
      static const char sample[] = "std::vector<Token>::parse_name 0123";
      int width, height;

      shaper = g_new0 (Shaper, 1);
      shaper->source = gtk_widget_get_pango_context (owner);
      shaper->serial = pango_context_get_serial (shaper->source);
      shaper->context = gtk_widget_create_pango_context (owner);
      /* Otherwise text without letters would take the window's direction, and in a right-to-left
       * language a sign would follow its number. */
      pango_context_set_base_dir (shaper->context, PANGO_DIRECTION_LTR);
      shaper->layouts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
      pango_layout_get_pixel_size (shape (shaper, sample, 0), &width, &height);
      shaper->line_height = height;
      shaper->character_width = (float) width / strlen (sample);
      g_object_set_qdata_full (G_OBJECT (owner), key, shaper, shaper_free);
    }
  return shaper;
}

CgPainter
cg_painter_new (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AdwStyleManager *styles = adw_style_manager_get_default ();
  const Shaper *shaper = get_shaper (widget);
  CgPainter painter = {
    widget,
    snapshot,
    { adw_style_manager_get_dark (styles), adw_style_manager_get_high_contrast (styles) },
    .width = gtk_widget_get_width (widget),
    .height = gtk_widget_get_height (widget),
    .line_height = shaper->line_height,
    .character_width = shaper->character_width,
  };

  if (snapshot != NULL)
    gtk_style_context_get_color (gtk_widget_get_style_context (widget), &painter.text);
  return painter;
}

GdkRGBA
cg_painter_get_named_color (const CgPainter *painter, const char *name)
{
  GdkRGBA color = painter->text;

  gtk_style_context_lookup_color (gtk_widget_get_style_context (painter->widget), name, &color);
  return color;
}

void
cg_paint_rect (const CgPainter *painter, GdkRGBA color, float x, float y, float width, float height)
{
  /* Whole pixels are sharper, and much cheaper without a GPU. */
  float left = roundf (x);

  if (width > 0 && height > 0)
    gtk_snapshot_append_color (painter->snapshot, &color,
                               &GRAPHENE_RECT_INIT (left, roundf (y),
                                                    MAX (roundf (x + width) - left, 1),
                                                    MAX (roundf (y + height) - roundf (y), 1)));
}

static GskRoundedRect
make_rounded (float radius, float x, float y, float width, float height)
{
  GskRoundedRect rounded;

  gsk_rounded_rect_init_from_rect (&rounded,
                                   &GRAPHENE_RECT_INIT (roundf (x), roundf (y),
                                                        MAX (roundf (x + width) - roundf (x), 1),
                                                        roundf (height)),
                                   radius);
  return rounded;
}

void
cg_paint_rounded (const CgPainter *painter, GdkRGBA color, float radius, float x, float y,
                  float width, float height)
{
  GskRoundedRect rounded = make_rounded (radius, x, y, width, height);

  gtk_snapshot_push_rounded_clip (painter->snapshot, &rounded);
  gtk_snapshot_append_color (painter->snapshot, &color, &rounded.bounds);
  gtk_snapshot_pop (painter->snapshot);
}

void
cg_paint_outline (const CgPainter *painter, GdkRGBA color, float thickness, float radius, float x,
                  float y, float width, float height)
{
  GskRoundedRect rounded = make_rounded (radius, x, y, width, height);

  gtk_snapshot_append_border (painter->snapshot, &rounded,
                              (float[]){ thickness, thickness, thickness, thickness },
                              (GdkRGBA[]){ color, color, color, color });
}

void
cg_paint_hatched (const CgPainter *painter, float x, float y, float width, float height)
{
  cg_paint_rect (painter, cg_rgba (cg_palette_neutral (painter->scheme)), x, y, width, height);
  for (guint stripe = 1; stripe < 4 && width >= 4; stripe++)
    cg_paint_rect (painter, cg_faded (painter->text, 0.2F), x, y + height * stripe / 4, width, 1);
}

float
cg_painter_measure (const CgPainter *painter, const char *text, CgTextFlags flags)
{
  int width;

  pango_layout_get_pixel_size (shape (get_shaper (painter->widget), text, flags), &width, NULL);
  return width;
}

static char *
shorten (const CgPainter *painter, const char *text, CgTextFlags flags, glong n_characters)
{
  if (flags & CG_TEXT_WHOLE)
    return g_strdup (text);
  if (!(flags & CG_TEXT_NAME))
    return cg_fit_text (text, n_characters);
  return painter->other_names != NULL ? cg_distinct_name (text, n_characters, painter->other_names)
                                      : cg_fit_name (text, n_characters);
}

float
cg_paint_text (const CgPainter *painter, const char *text, CgTextFlags flags, GdkRGBA color,
               float x, float y, float width, float height)
{
  Shaper *shaper = get_shaper (painter->widget);
  glong n_characters =
      width / (painter->character_width * (flags & CG_TEXT_SMALL ? CG_SMALL_TEXT_SCALE : 1)) * 1.1F
      + 1;
  int text_width, text_height;
  PangoLayout *layout;

  for (;;)
    {
      g_autofree char *fitted =
          n_characters >= 2 ? shorten (painter, text, flags, n_characters) : NULL;

      if (fitted == NULL)
        return 0;
      layout = shape (shaper, fitted, flags);
      pango_layout_get_pixel_size (layout, &text_width, &text_height);
      if (text_width <= width || (flags & CG_TEXT_WHOLE))
        break;
      n_characters = g_utf8_strlen (fitted, -1) * width / text_width;
    }

  x += flags & CG_TEXT_END      ? width - text_width
       : flags & CG_TEXT_CENTRE ? (width - text_width) / 2
                                : 0;
  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (
      painter->snapshot,
      &GRAPHENE_POINT_INIT (roundf (x), roundf (y + (height - text_height) / 2)));
  gtk_snapshot_append_layout (painter->snapshot, layout, &color);
  gtk_snapshot_restore (painter->snapshot);
  return text_width;
}

void
cg_paint_icon (const CgPainter *painter, const char *name, GdkRGBA color, float x, float y)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (painter->widget));
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      theme, name, NULL, ICON_SIZE, gtk_widget_get_scale_factor (painter->widget),
      gtk_widget_get_direction (painter->widget), 0);

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (roundf (x), roundf (y)));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), painter->snapshot,
                                            ICON_SIZE, ICON_SIZE, &color, 1);
  gtk_snapshot_restore (painter->snapshot);
}

double
cg_axis_choose_step (double least)
{
  double power = pow (10, floor (log10 (least)));

  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void
cg_paint_axis (const CgPainter *painter, const CgMetric *clock, double from, double until, float x,
               float y, float width)
{
  double least = MAX ((until - from) * painter->character_width * 14 / MAX (width, 1), 1);
  double step = cg_axis_choose_step (least);

  for (gint64 mark = ceil (from / step); mark * step < until; mark++)
    {
      g_autofree char *label = cg_units_format_mark (clock, mark * step, step, until);
      float left = x + (mark * step - from) / (until - from) * width;
      float label_width = cg_painter_measure (painter, label, CG_TEXT_SMALL);

      cg_paint_rect (painter, cg_faded (painter->text, 0.25F), left, y + 2, 1,
                     painter->line_height - 4);
      if (left + 4 + label_width <= x + width)
        {
          cg_paint_rounded (painter, cg_faded (cg_painter_get_ground (painter), 0.8F), 3, left + 2,
                            y + 3, label_width + 4, painter->line_height - 6);
          cg_paint_text (painter, label, CG_TEXT_SMALL, cg_painter_get_dim (painter), left + 4, y,
                         width, painter->line_height);
        }
    }
}
