/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-widgets.h"

#include "app/state/cg-excerpt.h"

#define WRAPPED_LEAST_WIDTH 11 /* in characters */
#define LEFT_TO_RIGHT_MARK "\u200e"

GtkWidget *
cg_label_new (const char *text, const char *classes, CgLabelFlags flags)
{
  g_autofree char *excerpt = cg_excerpt (text, CG_EXCERPT_PARAGRAPH);
  /* In a right-to-left language, a sign would follow its number without the mark, and “1 → 2” would
   * read “2 → 1”. */
  gboolean needs_mark = (flags & (CG_LABEL_NUMBER | CG_LABEL_FIGURES))
                        && gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL;
  g_autofree char *marked = g_strconcat (needs_mark ? LEFT_TO_RIGHT_MARK : "", excerpt, NULL);
  GtkLabel *label = GTK_LABEL (gtk_label_new (marked));
  g_auto (GStrv) names = g_strsplit (classes ?: "", " ", -1);

  for (guint i = 0; names[i] != NULL; i++)
    gtk_widget_add_css_class (GTK_WIDGET (label), names[i]);
  gtk_label_set_xalign (label, flags & CG_LABEL_NUMBER ? 1 : 0);
  if (flags & CG_LABEL_NUMBER)
    gtk_widget_add_css_class (GTK_WIDGET (label), "numeric");
  if (flags & CG_LABEL_SHRINKS)
    {
      gtk_label_set_ellipsize (label, PANGO_ELLIPSIZE_END);
      gtk_label_set_max_width_chars (label, 10);
      gtk_widget_set_hexpand (GTK_WIDGET (label), TRUE);
    }
  if (flags & CG_LABEL_WRAPS)
    {
      gtk_label_set_wrap (label, TRUE);
      gtk_label_set_wrap_mode (label, PANGO_WRAP_WORD_CHAR);
      /* Without a least width, GTK finds one by laying out a line for each letter. */
      gtk_label_set_width_chars (label, WRAPPED_LEAST_WIDTH);
      gtk_label_set_max_width_chars (label, 13);
    }
  return GTK_WIDGET (label);
}

GtkWidget *
cg_label_take (char *text, const char *classes, CgLabelFlags flags)
{
  g_autofree char *taken = text;

  return cg_label_new (taken, classes, flags);
}

GtkWidget *
cg_note_label_new (const char *text)
{
  g_autofree char *start =
      g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), CG_EXCERPT_PARAGRAPH));
  GtkWidget *label = cg_label_new (NULL, NULL, CG_LABEL_WRAPS);

  gtk_label_set_text (GTK_LABEL (label), start);
  return label;
}

GtkWidget *
cg_note_row_new (const char *text, const char *classes)
{
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child",
                                 cg_label_new (text, classes, CG_LABEL_PLAIN), NULL);

  cg_widget_set_label (row, text);
  return row;
}

void
cg_label_set_excerpt (GtkLabel *label, const char *text)
{
  g_autofree char *excerpt = cg_excerpt (text ?: "", CG_EXCERPT_PARAGRAPH);

  gtk_label_set_text (label, excerpt);
}

void
cg_label_set_wrapped_name (GtkLabel *label, const char *name)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  for (const char *at = name; (at = strpbrk (at, ":.(<'")) != NULL;)
    {
      gsize length = 0;
      PangoAttribute *word;

      /* What stands for left-out arguments stays between its brackets. */
      if (g_str_has_prefix (++at, "…"))
        {
          PangoAttribute *unbroken = pango_attr_allow_breaks_new (FALSE);

          unbroken->start_index = at - 1 - name;
          at += strlen ("…");
          unbroken->end_index = at + strspn (at, ">)") - name;
          pango_attr_list_insert (attributes, unbroken);
          continue;
        }
      while (g_ascii_isalnum (at[length]) || at[length] == '_' || (at[length] & 0x80))
        length++;
      /* A line may break before a word, but a suffix such as ".so" stays with its name. */
      if (length < 3)
        continue;
      word = pango_attr_word_new ();
      word->start_index = at - name;
      word->end_index = word->start_index + length;
      pango_attr_list_insert (attributes, word);
    }
  gtk_label_set_text (label, name);
  gtk_label_set_attributes (label, attributes);
}

GtkWidget *
cg_box_new (GtkOrientation orientation, int spacing, ...)
{
  GtkWidget *box = gtk_box_new (orientation, spacing);
  va_list args;

  va_start (args, spacing);
  for (GtkWidget *child; (child = va_arg (args, GtkWidget *)) != NULL;)
    gtk_box_append (GTK_BOX (box), child);
  va_end (args);
  return box;
}

void
cg_widget_remove_children (gpointer container)
{
  for (GtkWidget *child; (child = gtk_widget_get_last_child (container)) != NULL;)
    if (GTK_IS_LIST_BOX (container))
      gtk_list_box_remove (container, child);
    else if (GTK_IS_FLOW_BOX (container))
      gtk_flow_box_remove (container, child);
    else
      gtk_widget_unparent (child);
}

void
cg_stack_remove_hidden (GtkStack *stack)
{
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (stack)), *next; child != NULL;
       child = next)
    {
      next = gtk_widget_get_next_sibling (child);
      if (!gtk_widget_get_mapped (child))
        gtk_stack_remove (stack, child);
    }
}

void
cg_widget_set_class (gpointer widget, const char *class, gboolean is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, class);
  else
    gtk_widget_remove_css_class (widget, class);
}

void
cg_widget_set_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

void
cg_widget_name_inner_control (gpointer widget, const char *label)
{
  GtkWidget *part = ADW_IS_SPLIT_BUTTON (widget) ? gtk_widget_get_last_child (widget)
                                                 : gtk_widget_get_first_child (widget);

  for (; part != NULL; part = gtk_widget_get_first_child (part))
    {
      cg_widget_set_label (part, label);
      if (GTK_IS_TOGGLE_BUTTON (part))
        break;
    }
}

void
cg_widget_set_tip (gpointer widget, const char *tip)
{
  gtk_widget_set_tooltip_text (widget, tip);
  cg_widget_set_label (widget, tip);
}

void
cg_widget_set_first_tooltip (GtkWidget *widget, const char *tip)
{
  gtk_widget_set_visible (widget, FALSE);
  gtk_widget_set_tooltip_text (widget, tip);
  gtk_widget_set_visible (widget, TRUE);
}

GtkWidget *
cg_rank_row_new (GtkWidget *content, const char *label, const char *tip)
{
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", content, NULL);

  cg_widget_set_first_tooltip (row, tip);
  gtk_widget_add_css_class (row, "rank");
  cg_widget_set_label (row, label);
  return row;
}
