/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Replaces with "…" the parts of a name that are not needed to tell it from similar names. */

#include "base/containers/cg-vec.h"
#include "symbols/names/cg-name-syntax.h"
#include "symbols/names/cg-short-name.h"

/* A bracket that is open while a name is folded. The offsets are in the output. */
typedef struct
{
  char closer;
  gboolean is_list; /* It holds template arguments or parameters. */
  gboolean is_parameters;
  gboolean is_marked;
  gboolean is_item_marked;
  gboolean follows_fold;
  gsize start;
  gsize item_start;
} Bracket;

static void
end_item (Bracket *bracket, GString *out)
{
  gboolean folds = !bracket->is_item_marked && out->len > bracket->item_start;

  if (folds && bracket->follows_fold)
    g_string_truncate (out, bracket->item_start - strlen (", "));
  else if (folds)
    g_string_append (g_string_truncate (out, bracket->item_start), "…");
  bracket->is_marked |= bracket->is_item_marked;
  bracket->is_item_marked = FALSE;
  bracket->follows_fold = folds;
}

/* Writes the closing bracket at @at, or drops a whole list of parameters that has no mark.
 * Returns where to go on. @marks points to the mark of @at. */
static const char *
close_bracket (Bracket *bracket, GString *out, const char *at, const guint8 *marks)
{
  const char *end = skip_qualifiers (at + 1);

  if (bracket->is_list)
    end_item (bracket, out);
  bracket->is_marked |= bracket->is_item_marked;
  if (bracket->is_parameters && !bracket->is_marked
      && memchr (marks, TRUE, end - at + (*end == '\0')) == NULL)
    {
      g_string_truncate (out, bracket->start);
      return end;
    }
  g_string_append_c (out, *at);
  return at + 1;
}

char *
cg_short_name_fold (const char *name, const guint8 *marks)
{
  CG_VEC (Bracket) open = { 0 };
  GString *out = g_string_new (NULL);

  cg_vec_push (&open, (Bracket){ 0 });
  for (const char *at = name; *at != '\0';)
    {
      Bracket *top = &cg_vec_last (&open);
      const char *next = MAX (skip_operator (name, at), at + 1);
      const char *kind = memchr ("<([{>)]}", *at, 4);

      top->is_item_marked |= memchr (marks + (at - name), TRUE, next - at) != NULL;
      if (*at == top->closer && (*at != '>' || at[-1] != '-'))
        {
          next = close_bracket (top, out, at, marks + (at - name));
          open.data[--open.len - 1].is_item_marked |= top->is_marked;
        }
      else if (top->is_list && starts (at, ", "))
        {
          end_item (top, out);
          top->item_start = g_string_append (out, ", ")->len;
          top->is_item_marked = marks[++next - 1 - name];
        }
      else
        g_string_append_len (out, at, next - at);

      if (kind != NULL)
        {
          gboolean is_parameters =
              *at == '(' && open.len == 1 && at > name && strchr (" .:'", at[-1]) == NULL;

          cg_vec_push (
              &open, (Bracket){ kind[4],
                                is_parameters
                                    || (*at == '<' && !opens_path (cg_text_between (name, at), at)),
                                is_parameters, marks[at - name], .start = out->len - 1,
                                .item_start = out->len });
        }
      at = next;
    }
  cg_vec_clear (&open);
  return g_string_free (out, FALSE);
}
