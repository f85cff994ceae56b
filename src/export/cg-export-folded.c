/* "outer;inner COST" on each line, or for a comparison "outer;inner BEFORE AFTER". */

#include "base/cg-escape.h"
#include "export/cg-each-stack.h"

typedef struct
{
  const CgExport *export;
  CgOutput *output;
  GPtrArray *names; /* by function, made on first use */
  GString *line;
  CgNumbers frame_ends; /* in `line` */
} Writer;

#define NUMBER_BYTES "0123456789.+-eE"

/* Readers take "frame 1 40" for a comparison of 1 with 40, so a number that ends a name is tied on
 * with a no-break space. */
static void
tie_last_number (GString *name)
{
  gsize end = name->len;
  gsize start;

  while (end > 0 && name->str[end - 1] == ' ')
    end--;
  for (start = end; start > 0 && strchr (NUMBER_BYTES, name->str[start - 1]) != NULL;)
    start--;
  if (start > 0 && name->str[start - 1] == ' ' && strpbrk (name->str + start, "0123456789") != NULL)
    g_string_insert (g_string_erase (name, start - 1, 1), start - 1, "\u00a0");
}

static const char *
get_name (Writer *self, CgFunctionId function)
{
  GString *name;

  if (function == CG_NONE)
    return CG_SMALL_CALLEES;
  if (self->names->pdata[function] != NULL)
    return self->names->pdata[function];

  name = g_string_new (NULL);
  cg_escape_controls (name, cg_merged_get_function (self->export->merged, function)->name);
  /* The format has no escapes, so what would split a frame or start a comment gets its full-width
   * twin. */
  g_string_replace (name, ";", "；", 0);
  if (name->str[0] == '#')
    g_string_replace (name, "#", "＃", 1);
  tie_last_number (name);
  return self->names->pdata[function] = g_string_free (name, FALSE);
}

static gboolean
is_number (const char *text)
{
  return text[strspn (text, NUMBER_BYTES " ")] == '\0' && strpbrk (text, "0123456789") != NULL;
}

static gboolean
write_stack (const CgExportedStack *stack, gpointer data)
{
  Writer *self = data;
  guint metric = self->export->metric;
  GString *out = self->output->buffer;

  self->frame_ends.len = stack->n_shared;
  g_string_truncate (self->line, stack->n_shared > 0 ? cg_vec_last (&self->frame_ends) : 0);
  for (gsize depth = stack->n_shared; depth < stack->path.len; depth++)
    {
      g_string_append (g_string_append (self->line, depth > 0 ? ";" : ""),
                       get_name (self, stack->path.data[depth]));
      cg_vec_push (&self->frame_ends, self->line->len);
    }
  if (stack->costs[CG_AFTER][metric] == 0 && stack->costs[CG_BEFORE][metric] == 0)
    return TRUE;

  g_string_append_len (out, self->line->str, self->line->len);
  /* "7 40" would be a comparison of no stack. Readers drop the empty frame of "7; 40". */
  if (is_number (self->line->str))
    g_string_append_c (out, ';');
  if (cg_merged_is_comparison (self->export->merged))
    cg_append_number (g_string_append_c (out, ' '), stack->costs[CG_BEFORE][metric]);
  cg_append_number (g_string_append_c (out, ' '), stack->costs[CG_AFTER][metric]);
  g_string_append_c (out, '\n');
  return cg_output_pass (self->output);
}

void
cg_export_write_folded (const CgExport *export, CgOutput *output)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) line = g_string_new (NULL);
  Writer self = { export, output, names, line };

  g_ptr_array_set_size (names, export->merged->subject->functions.len);
  if (cg_merged_is_estimated (export->merged))
    g_string_append (output->buffer, "# These stacks are estimated from callers and callees.\n");
  cg_each_stack (export, write_stack, &self);
  cg_vec_clear (&self.frame_ends);
}
