/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/code/cg-code-buffer.h"

#include "app/state/cg-excerpt.h"
#include "jobs/cg-job.h"

/* In characters: where an instruction's operands start, and where the bar of inlined code is. */
#define MNEMONIC_WIDTH 8
#define INSTRUCTION_WIDTH 38

void
cg_code_buffer_init (CgCodeBuffer *self, GtkTextBuffer *buffer)
{
  self->buffer = buffer;
  gtk_text_buffer_create_tag (buffer, "aside", "style", PANGO_STYLE_ITALIC, "family", "Sans",
                              "paragraph-background-rgba", &(GdkRGBA){ 0.2F, 0.5F, 0.9F, 0.12F },
                              NULL);
  gtk_text_buffer_create_tag (buffer, "remark", "style", PANGO_STYLE_ITALIC, "family", "Sans",
                              "scale", PANGO_SCALE_SMALL, NULL);
  gtk_text_buffer_create_tag (buffer, "added", "paragraph-background-rgba",
                              &(GdkRGBA){ 0.15F, 0.75F, 0.4F, 0.16F }, NULL);
  gtk_text_buffer_create_tag (buffer, "removed", "paragraph-background-rgba",
                              &(GdkRGBA){ 0.9F, 0.15F, 0.2F, 0.14F }, NULL);
  gtk_text_buffer_create_tag (buffer, CG_LINKED_TAG, "paragraph-background-rgba",
                              &(GdkRGBA){ 0.96F, 0.76F, 0.07F, 0.17F }, NULL);
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (buffer), FALSE);
}

void
cg_code_buffer_clear (CgCodeBuffer *self)
{
  cg_job_clear (&self->code.annotation, cg_annotation_free);
  cg_vec_clear (&self->code.entries);
  g_clear_pointer (&self->code.is_open, g_free);
}

/* The texts of entries */

static char *
describe_call (const CgCodeBuffer *self, const CgEntry *entry)
{
  g_autofree char *name =
      cg_document_dup_name (self->document, self->code.annotation->rows->aggregate, entry->callee);
  g_autofree char *count = cg_units_format (&cg_count_metric, entry->calls, CG_STYLE_PLAIN);

  if (entry->calls <= 0)
    return g_strconcat ("    ↳ ", name, NULL);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "    ↳ %s, %s call", "    ↳ %s, %s calls", entry->calls), name,
      count);
}

static char *
describe_aside (const CgCodeBuffer *self, const CgEntry *entry)
{
  g_autofree char *name = cg_excerpt (entry->text, CG_EXCERPT_NAME);

  if (entry->kind == CG_ENTRY_CALL)
    return describe_call (self, entry);
  if (entry->kind == CG_ENTRY_SECTION)
    return g_strdup_printf (_ ("Inlined from %s"), name);
  if (entry->kind == CG_ENTRY_FOLD)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%'u line from here", "%'u lines from here", entry->n_below),
        entry->n_below);
  return g_strdup ("⋯");
}

static void
append_instruction (GString *run, const CgEntry *entry, gboolean has_remark)
{
  int mnemonic_length = strcspn (entry->text, " ");
  const char *operands = entry->text + mnemonic_length;

  g_string_append_printf (
      run, "%-*.*s%-*s", MNEMONIC_WIDTH - 1, mnemonic_length, entry->text,
      entry->inlined != NULL ? INSTRUCTION_WIDTH - MAX (mnemonic_length, MNEMONIC_WIDTH - 1) : 0,
      operands);
  /* The bar runs down all instructions of an inlined function. */
  g_string_append (run, entry->inlined != NULL ? " │ " : has_remark ? "  " : "");
}

/* What follows the text of a line or an instruction, or NULL. */
static char *
describe_remark (const CgEntry *entry)
{
  g_autofree char *taken = cg_units_format (&cg_count_metric, entry->n_taken, CG_STYLE_PLAIN);
  g_autofree char *reached = cg_units_format (&cg_count_metric, entry->n_reached, CG_STYLE_PLAIN);
  g_autofree char *inlined =
      entry->flags & CG_ENTRY_STARTS_INLINED ? cg_excerpt (entry->inlined, CG_EXCERPT_NAME) : NULL;
  GString *remark = g_string_new (NULL);

  if (entry->kind == CG_ENTRY_LINE && (entry->flags & CG_ENTRY_REMOVED) && entry->text[0] == '\0')
    g_string_append (remark, _ ("A line of the earlier version"));
  if (inlined != NULL)
    g_string_append_printf (remark, "%s  ", inlined);
  if (entry->n_reached > 0)
    /* Translators: how often a jump was taken, and how often it was reached. */
    g_string_append_printf (remark, _ ("taken %s of %s"), taken, reached);
  if (entry->arrows.starts & entry->arrows.loops)
    g_string_append_printf (remark, "%s↻ %s", remark->len > 0 ? "  " : "", _ ("loop"));
  return g_string_free (remark, remark->len == 0);
}

/* Filling the buffer. Plain text is gathered in a run, since each insertion is slow. */

static void
flush_run (CgCodeBuffer *self, GtkTextIter *iter, GString *run)
{
  gtk_text_buffer_insert (self->buffer, iter, run->str, run->len);
  g_string_truncate (run, 0);
}

/* The text buffer takes a paragraph separator for a line break, after which every cost would stand
 * beside the wrong line. */
static void
insert_tagged (CgCodeBuffer *self, GtkTextIter *iter, GString *run, const char *text,
               const char *tag, const char *other_tag)
{
  g_autoptr (GString) line = g_string_new (text);

  flush_run (self, iter, run);
  g_string_replace (line, "\u2029", " ", 0);
  gtk_text_buffer_insert_with_tags_by_name (self->buffer, iter, line->str, line->len, tag,
                                            other_tag, NULL);
}

static void
insert_entry (CgCodeBuffer *self, GtkTextIter *iter, GString *run, const CgEntry *entry)
{
  const char *tag = entry->flags & CG_ENTRY_ADDED     ? "added"
                    : entry->flags & CG_ENTRY_REMOVED ? "removed"
                                                      : NULL;
  g_autofree char *remark =
      entry->kind <= CG_ENTRY_INSTRUCTION ? describe_remark (entry) : describe_aside (self, entry);

  if (entry->kind == CG_ENTRY_INSTRUCTION)
    append_instruction (run, entry, remark != NULL || entry->inlined != NULL);
  else if (entry->kind == CG_ENTRY_LINE && tag != NULL)
    insert_tagged (self, iter, run, entry->text[0] != '\0' ? entry->text : " ", tag, NULL);
  else if (entry->kind == CG_ENTRY_LINE)
    g_string_append (run, entry->text);
  if (remark != NULL)
    insert_tagged (self, iter, run, remark,
                   entry->kind <= CG_ENTRY_INSTRUCTION ? "remark" : "aside", tag);
}

/* Inserts the entries from @first to before @end, except those that are folded away. They go after
 * the line @after, which is -1 for an empty buffer. */
static void
insert_entries (CgCodeBuffer *self, int after, guint32 first, guint32 end)
{
  const CgEntry *entries = self->code.annotation->entries.data;
  g_autoptr (GString) run = g_string_new (NULL);
  g_auto (CgIds) lines = { 0 };
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, MAX (after, 0));
  if (!gtk_text_iter_ends_line (&iter))
    gtk_text_iter_forward_to_line_end (&iter);
  for (int line = 0; line <= after; line++)
    cg_vec_push (&lines, self->code.entries.data[line]);

  for (guint32 i = first; i < end; i += 1 + (self->code.is_open[i] ? 0 : entries[i].n_below))
    {
      g_string_append (run, lines.len > 0 ? "\n" : "");
      cg_vec_push (&lines, i);
      insert_entry (self, &iter, run, &entries[i]);
    }
  flush_run (self, &iter, run);

  for (gsize line = after + 1; line < self->code.entries.len; line++)
    cg_vec_push (&lines, self->code.entries.data[line]);
  cg_ids_assign (&self->code.entries, &lines);
}

static void
remove_entries (CgCodeBuffer *self, guint after, guint32 end)
{
  CgIds *lines = &self->code.entries;
  gsize last = after;
  GtkTextIter bounds[2];

  while (last + 1 < lines->len && lines->data[last + 1] < end)
    last++;
  for (guint i = 0; i < 2; i++)
    {
      gtk_text_buffer_get_iter_at_line (self->buffer, &bounds[i], i == 0 ? after : last);
      if (!gtk_text_iter_ends_line (&bounds[i]))
        gtk_text_iter_forward_to_line_end (&bounds[i]);
    }
  gtk_text_buffer_delete (self->buffer, &bounds[0], &bounds[1]);
  memmove (lines->data + after + 1, lines->data + last + 1,
           (lines->len - last - 1) * sizeof *lines->data);
  lines->len -= last - after;
}

void
cg_code_buffer_set (CgCodeBuffer *self, CgAnnotation *annotation, CgDocument *document)
{
  cg_code_buffer_clear (self);
  gtk_text_buffer_set_text (self->buffer, "", 0);
  if (annotation == NULL)
    return;
  self->document = document;
  self->code.annotation = annotation;
  self->code.is_open = cg_bulk_new0 (guint8, annotation->entries.len);
  self->code.style = cg_document_get_style (document);
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      annotation->state > CG_SOURCE_CHANGED ? gtk_source_language_manager_guess_language (
          gtk_source_language_manager_get_default (), annotation->path, NULL)
                                            : NULL);
  insert_entries (self, -1, 0, annotation->entries.len);
}

static gboolean
are_alike (const CgEntry *a, const CgEntry *b)
{
  return a->kind == b->kind && a->number == b->number && a->line == b->line
         && g_strcmp0 (a->text, b->text) == 0;
}

/* Returns the entry of @annotation that is like one of @old and nearest to its place, or CG_NONE.
 */
static guint32
find_alike (const CgAnnotation *annotation, const CgAnnotation *old, guint32 index)
{
  gsize n = annotation->entries.len;

  for (gsize distance = 0; distance <= MAX (index, n); distance++)
    {
      const gsize places[] = { index + distance, index - distance };

      for (guint i = 0; i < G_N_ELEMENTS (places); i++)
        if (places[i] < n
            && are_alike (&annotation->entries.data[places[i]], &old->entries.data[index]))
          return places[i];
    }
  return CG_NONE;
}

void
cg_code_buffer_renew (CgCodeBuffer *self, CgAnnotation *annotation, guint *lines, guint n_lines)
{
  CgCodeBuffer old = *self;

  self->code = (CgShownCode){ NULL };
  cg_code_buffer_set (self, annotation, self->document);
  for (gsize line = 0; line < old.code.entries.len; line++)
    {
      guint32 entry = old.code.entries.data[line];

      entry =
          old.code.is_open[entry] ? find_alike (annotation, old.code.annotation, entry) : CG_NONE;
      if (entry != CG_NONE && annotation->entries.data[entry].n_below > 0
          && !self->code.is_open[entry])
        cg_code_buffer_toggle (self, cg_code_buffer_reveal (self, entry));
    }
  for (guint i = 0; i < n_lines; i++)
    {
      guint32 entry = lines[i] < old.code.entries.len ? find_alike (annotation, old.code.annotation,
                                                                    old.code.entries.data[lines[i]])
                                                      : CG_NONE;

      if (entry != CG_NONE)
        lines[i] = cg_code_buffer_reveal (self, entry);
    }
  cg_code_buffer_clear (&old);
}

void
cg_code_buffer_toggle (CgCodeBuffer *self, guint line)
{
  guint32 index = self->code.entries.data[line];
  guint32 end = index + 1 + self->code.annotation->entries.data[index].n_below;

  self->code.is_open[index] = !self->code.is_open[index];
  if (self->code.is_open[index])
    insert_entries (self, line, index + 1, end);
  else
    remove_entries (self, line, end);
}

guint
cg_code_buffer_reveal (CgCodeBuffer *self, guint32 entry)
{
  const CgIds *lines = &self->code.entries;
  guint line = 0;

  for (; lines->data[line] != entry; line++)
    if (line + 1 == lines->len || lines->data[line + 1] > entry)
      cg_code_buffer_toggle (self, line);
  return line;
}
