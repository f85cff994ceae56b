/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-source-text.h"

#include "base/cg-text.h"
#include "base/containers/cg-vec.h"
#include "base/io/cg-file-time.h"
#include "symbols/names/cg-short-name.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gboolean
has_hash_comments (const char *path)
{
  static const char *const extensions[] = { ".py", ".rb", ".pl", ".pm", ".sh", ".R", NULL };

  return g_strv_contains (extensions, strrchr (cg_path_get_base (path), '.') ?: "");
}

/* Returns where the string that opens at @quote ends, or @quote if it does not end on this line, as
 * with a lifetime in Rust. */
static const char *
skip_string (const char *quote)
{
  const char *at = quote + 1;

  while (*at != '\0' && *at != *quote)
    at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
  return *at != '\0' ? at : quote;
}

/* Code that is taken for a comment would make a sound file look changed. So only a comment that
 * follows a blank, and hence is no part of a regular expression or a path, runs past its line. */
static char *
strip_line (const char *line, gboolean uses_hashes, gboolean *is_in_comment)
{
  GString *code = g_string_new (NULL);

  for (const char *at = line; *at != '\0'; at++)
    if (*is_in_comment)
      {
        *is_in_comment = !g_str_has_prefix (at, "*/");
        at += !*is_in_comment;
      }
    else if (uses_hashes ? *at == '#' : at[0] == '/' && at[1] == '/')
      break;
    else if (!uses_hashes && at[0] == '/' && at[1] == '*'
             && (at == line || g_ascii_isspace (at[-1]) || strstr (at + 2, "*/") != NULL))
      {
        *is_in_comment = TRUE;
        at++;
      }
    else
      {
        g_string_append_c (code, *at);
        if (*at == '"' || *at == '\'')
          at = skip_string (at);
      }
  return g_strchomp (g_string_free (code, FALSE));
}

static CgText
get_contents (const CgSourceText *self)
{
  CgText text;

  text.data = g_bytes_get_data (self->bytes, &text.length);
  return cg_text_has_prefix (text, BYTE_ORDER_MARK) ? (CgText){ text.data + 3, text.length - 3 }
                                                    : text;
}

CgSourceText *
cg_source_text_new (const char *path, GBytes *bytes)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  gboolean uses_hashes = has_hash_comments (path), is_in_comment = FALSE;
  CgSourceText *self = g_new (CgSourceText, 1);
  CgText line;

  *self = (CgSourceText){ g_strdup (path), .bytes = g_bytes_ref (bytes) };
  for (CgText rest = get_contents (self); cg_text_next_line (&rest, &line); self->n_lines++)
    {
      g_autofree char *valid = g_utf8_make_valid (line.data, line.length);

      g_strv_builder_add (lines, valid);
    }
  self->lines = g_strv_builder_end (lines);
  self->code = g_new0 (char *, self->n_lines + 1);
  for (guint32 i = 0; i < self->n_lines; i++)
    self->code[i] = strip_line (self->lines[i], uses_hashes, &is_in_comment);
  return self;
}

CgSourceText *
cg_source_text_read (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  CgSourceText *self;
  struct stat info;

  if (bytes == NULL || stat (path, &info) != 0)
    return NULL;
  self = cg_source_text_new (path, bytes);
  self->modified_at = cg_file_time (&info);
  return self;
}

void
cg_source_text_free (CgSourceText *self)
{
  g_free (self->path);
  g_bytes_unref (self->bytes);
  g_strfreev (self->lines);
  g_strfreev (self->code);
  g_free (self);
}

gboolean
cg_source_text_is_code (const CgSourceText *self, gint64 line)
{
  return line > 0 && line <= self->n_lines && self->code[line - 1][0] != '\0';
}

static gboolean
is_word_byte (char byte)
{
  return g_ascii_isalnum (byte) || byte == '_' || byte == '$' || (guint8) byte >= 0x80;
}

static gboolean
is_word_at (const char *line, const char *at, const char *word)
{
  return *at == *word && strncmp (at, word, strlen (word)) == 0
         && (at == line || !is_word_byte (at[-1])) && !is_word_byte (at[strlen (word)]);
}

gboolean
cg_source_text_mentions (const CgSourceText *self, gint64 line, const char *word)
{
  const char *code = cg_source_text_is_code (self, line) ? self->code[line - 1] : "";

  for (const char *at = code; (at = strstr (at, word)) != NULL; at++)
    if (is_word_at (code, at, word))
      return TRUE;
  return FALSE;
}

static gboolean
has_sum (GChecksum *taken_sum, const guint8 *md5)
{
  g_autoptr (GChecksum) sum = taken_sum;
  guint8 digest[CG_MD5_SIZE];
  gsize size = sizeof digest;

  g_checksum_get_digest (sum, digest, &size);
  return memcmp (digest, md5, sizeof digest) == 0;
}

static GChecksum *
sum_lines (const CgSourceText *self, const char *line_end)
{
  GChecksum *sum = g_checksum_new (G_CHECKSUM_MD5);
  CgText line;

  for (CgText rest = get_contents (self); cg_text_next_line (&rest, &line);)
    {
      g_checksum_update (sum, (const guchar *) line.data, line.length);
      if (rest.length > 0 || rest.data[-1] == '\n')
        g_checksum_update (sum, (const guchar *) line_end, -1);
    }
  return sum;
}

gboolean
cg_source_text_has_checksum (const CgSourceText *self, const guint8 *md5)
{
  GChecksum *whole = g_checksum_new (G_CHECKSUM_MD5);

  g_checksum_update (whole, g_bytes_get_data (self->bytes, NULL), g_bytes_get_size (self->bytes));
  return has_sum (whole, md5) || has_sum (sum_lines (self, "\n"), md5)
         || has_sum (sum_lines (self, "\r\n"), md5);
}

/* Finding a function */

static gboolean
mark_indented_function (const CgSourceText *self, const char *word, guint8 *marks)
{
  gboolean is_found = FALSE;
  gsize open_indent = G_MAXSIZE; /* of the definition that is open */

  for (guint32 line = 1; line <= self->n_lines; line++)
    {
      const char *code = self->code[line - 1];
      gsize indent = strspn (code, " \t");

      /* A decorator comes before the definition, and a signature may close at its indent. */
      if (code[indent] != '\0' && code[indent] != ')' && indent <= open_indent)
        open_indent = G_MAXSIZE;
      if (open_indent == G_MAXSIZE && cg_source_text_mentions (self, line, "def")
          && cg_source_text_mentions (self, line, word))
        open_indent = indent;
      marks[line] = open_indent != G_MAXSIZE || code[indent] == '@';
      is_found |= open_indent != G_MAXSIZE;
    }
  return is_found;
}

/* What has come since the last ";", "{" or "}", and so may be the head of a block. */
typedef struct
{
  guint32 first_line; /* 0 while it is empty */
  int n_open_brackets;
  gboolean is_statement; /* as "if (word ())" is */
  gboolean has_word;
  gboolean is_definition; /* The word stands outside all brackets, before an opening one. */
} Head;

static void
extend_head (Head *head, guint32 line, const char *code, const char *at, const char *word)
{
  static const char *const keywords[] = { "if",    "else",   "while", "for",  "switch",
                                          "match", "return", "go",    "defer" };

  if (head->first_line == 0)
    {
      head->first_line = line;
      for (guint i = 0; i < G_N_ELEMENTS (keywords); i++)
        head->is_statement |= is_word_at (code, at, keywords[i]);
    }
  head->n_open_brackets += (*at == '(') - (*at == ')');
  if (is_word_at (code, at, word))
    {
      const char *next = at + strlen (word) + strspn (at + strlen (word), " \t");

      head->has_word = TRUE;
      head->is_definition |= head->n_open_brackets == 0 && !head->is_statement && *next == '('
                             && (at == code || at[-1] != '.');
    }
}

/* Any block whose head holds the word is marked, since to mark too much only loses evidence. */
static gboolean
mark_braced_function (const CgSourceText *self, const char *word, guint8 *marks)
{
  gboolean is_found = FALSE;
  guint32 depth = 0; /* within a marked block */
  Head head = { 0 };

  for (guint32 line = 1; line <= self->n_lines; line++)
    {
      const char *code = self->code[line - 1];

      marks[line] = depth > 0;
      /* Macros and attributes can stand for code of any function. */
      if (code[strspn (code, " \t")] == '#')
        {
          marks[line] = TRUE;
          continue;
        }
      for (const char *at = code; *at != '\0'; at++)
        {
          if (*at == '{' && depth == 0 && head.has_word)
            {
              memset (marks + head.first_line, TRUE, line - head.first_line + 1);
              is_found |= head.is_definition;
            }
          depth += *at == '{' && (depth > 0 || head.has_word);
          depth -= *at == '}' && depth > 0;
          if (strchr ("{};", *at) != NULL)
            head = (Head){ 0 };
          else if (!g_ascii_isspace (*at))
            extend_head (&head, line, code, at, word);
        }
    }
  /* Braces that do not pair up, as with #ifdef, make all of this a guess. */
  return is_found && depth == 0;
}

guint8 *
cg_source_text_mark_function (const CgSourceText *self, const char *word)
{
  g_autofree guint8 *marks = g_new0 (guint8, self->n_lines + 2);
  gboolean is_found = g_str_has_suffix (self->path, ".py")
                          ? mark_indented_function (self, word, marks)
                          : mark_braced_function (self, word, marks);

  return is_found ? g_steal_pointer (&marks) : NULL;
}

char *
cg_source_word_of_function (const char *name)
{
  g_autofree char *stable = cg_stable_name (name);
  g_autofree char *short_name = cg_short_name (stable, CG_NAME_SHORTEST);
  const char *last = short_name, *scope = "";
  g_autofree char *word = NULL;
  gsize length = 0;

  for (const char *rest; (rest = cg_short_name_skip_scope (last)) != NULL; last = rest)
    scope = last;
  while (is_word_byte (last[length]))
    length++;
  word = g_strndup (last, length);
  /* Callgrind numbers the levels of a recursion after an apostrophe. */
  if (length == 0 || strchr ("<('", last[length]) == NULL || g_str_equal (word, "operator")
      || is_word_at (scope, scope, word))
    return NULL;
  return g_steal_pointer (&word);
}
