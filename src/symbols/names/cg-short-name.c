/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-short-name.h"

#include "base/cg-text.h"
#include "symbols/names/cg-name-syntax.h"

#define RUST_HASH_LENGTH (sizeof "::h0123456789abcdef" - 1)

static gboolean
has_suffix (const GString *text, const char *suffix)
{
  return text->len >= strlen (suffix)
         && strcmp (text->str + text->len - strlen (suffix), suffix) == 0;
}

static gboolean
cut_rust_hash (GString *name)
{
  const char *hash = name->len > RUST_HASH_LENGTH ? name->str + name->len - RUST_HASH_LENGTH : "";

  if (!starts (hash, "::h") || strspn (hash + 3, "0123456789abcdef") != 16)
    return FALSE;
  g_string_truncate (name, hash - name->str);
  return TRUE;
}

/* Undoes the escapes of Rust's legacy mangling, which a C++ demangler leaves in the name. */
static void
unescape_rust (GString *name)
{
  static const char *const escapes[][2] = {
    { "_$LT$", "<" }, { "$LT$", "<" },   { "$GT$", ">" },  { "$RF$", "&" },  { "$BP$", "*" },
    { "$LP$", "(" },  { "$RP$", ")" },   { "$C$", "," },   { "$SP$", "@" },  { "$u20$", " " },
    { "$u27$", "'" }, { "$u2b$", "+" },  { "$u3b$", ";" }, { "$u3d$", "=" }, { "$u5b$", "[" },
    { "$u5d$", "]" }, { "_$u7b$", "{" }, { "$u7b$", "{" }, { "$u7d$", "}" }, { "..", "::" },
  };
  g_autofree char *escaped = g_strdup (name->str);

  g_string_truncate (name, 0);
  for (const char *at = escaped; *at != '\0';)
    {
      guint i = 0;

      while (i < G_N_ELEMENTS (escapes) && !starts (at, escapes[i][0]))
        i++;
      if (i == G_N_ELEMENTS (escapes))
        g_string_append_c (name, *at++);
      else
        {
          g_string_append (name, escapes[i][1]);
          at += strlen (escapes[i][0]);
        }
    }
}

/* Returns how many bytes at @at say nothing to a reader and are to be left out, or 0. Sets
 * @instead to their replacement. */
static gsize
match_noise (const char *name, const char *at, const char **instead)
{
  static const char *const aliases[][2] = {
    { "basic_string<char", "string" },           { "basic_string<wchar_t", "wstring" },
    { "basic_string_view<char", "string_view" }, { "basic_ostream<char", "ostream" },
    { "basic_istream<char", "istream" },
  };
  static const char *const defaults[] = { ", std::allocator<", ", std::char_traits<",
                                          ", std::less<",      ", std::default_delete<",
                                          ", std::equal_to<",  ", std::hash<" };

  *instead = "";
  if (starts (at, "__cxx11::") || starts (at, "__1::"))
    return strchr (at, ':') + 2 - at;
  /* Callgrind pads the addresses that stand for names to 16 digits. */
  if (starts (at, "0x0") && (at == name || at[-1] == '\'')
      && strspn (at + 2, "0123456789abcdef") == 16)
    {
      *instead = "0x";
      return 2 + MIN (strspn (at + 2, "0"), 15);
    }
  if (starts (at, "[abi:"))
    return skip_brackets (name, at) - at;
  for (guint i = 0; *at == 'b' && i < G_N_ELEMENTS (aliases); i++)
    if (starts (at, aliases[i][0]) && !is_word (at[strlen (aliases[i][0])]))
      {
        *instead = aliases[i][1];
        return skip_brackets (name, strchr (at, '<')) - at;
      }
  for (guint i = 0; *at == ',' && i < G_N_ELEMENTS (defaults); i++)
    if (starts (at, defaults[i]))
      return skip_brackets (name, strchr (at, '<')) - at;
  return *at == ' ' && at[1] == '>';
}

typedef struct
{
  const char *name;
  const char *last_bracket;   /* the last "("; a return type can end only before it */
  const char *parameters_end; /* the end of the latest list of parameters */
  CgNameDetail detail;
  GString *out;
  gsize start;  /* where the current name begins in `out`; Callgrind chains several with ' */
  gsize n_open; /* open brackets */
  gsize n_templates;
  gboolean is_named; /* The function's own name is written, so no later space ends a return type. */
} Shortener;

static const char *
take_round_bracket (Shortener *self, const char *at)
{
  char before = self->out->len > self->start ? self->out->str[self->out->len - 1] : ' ';

  if (starts (at, "(anonymous namespace)::"))
    return at + strlen ("(anonymous namespace)::");
  if (self->n_open == 0 && at >= self->parameters_end && before != ' ' && before != '.'
      && before != ':')
    {
      /* This is a list of parameters. It is always dropped if it belongs to an enclosing
       * function, as in "outer(int)::inner". */
      const char *end = skip_brackets (self->name, at);
      gboolean encloses = starts (skip_qualifiers (end), "::");

      self->is_named = TRUE;
      self->parameters_end = end;
      if (encloses || !self->detail.has_parameters)
        return skip_qualifiers (end);
    }
  self->n_open++;
  g_string_append_c (self->out, '(');
  return at + 1;
}

static const char *
take_angle_bracket (Shortener *self, const char *at)
{
  gboolean is_path =
      opens_path ((CgText){ self->out->str + self->start, self->out->len - self->start }, at);

  if (!is_path && self->n_templates >= self->detail.template_depth)
    {
      g_string_append (self->out, "<…>");
      return skip_brackets (self->name, at);
    }
  self->n_templates += !is_path;
  self->n_open++;
  g_string_append_c (self->out, '<');
  return at + 1;
}

static gboolean
ends_return_type (const Shortener *self, const char *at)
{
  if (*at != ' ' || self->n_open > 0 || self->is_named || at[1] == '[')
    return FALSE;
  if (at[1] == '(')
    return starts (at, " (anonymous namespace)") || has_suffix (self->out, "decltype");
  if (at > self->name && (at[-1] == '*' || at[-1] == '&'))
    return TRUE;
  return at < self->last_bracket && !starts (at, " thunk to ") && !has_suffix (self->out, "thunk")
         && !has_suffix (self->out, "thunk to");
}

/* Returns the end of the letters and colons at @at that are simply copied. It stops wherever an
 * operator or something of match_noise() may start. */
static inline const char *
skip_plain (const char *at)
{
  for (; is_word (*at) || *at == ':'; at++)
    if ((at[0] == 'o' && at[1] == 'p') || (at[0] == '_' && at[1] == '_')
        || (at[0] == 'b' && at[1] == 'a') || (at[0] == '0' && at[1] == 'x'))
      break;
  return at;
}

static const char *
take_token (Shortener *self, const char *at)
{
  const char *instead;
  const char *after = skip_operator (self->name, at);
  gsize n_noise = match_noise (self->name, at, &instead);

  if (after > at)
    {
      self->is_named |= self->n_open == 0;
      g_string_append_len (self->out, at, after - at);
      return after;
    }
  if (n_noise > 0)
    {
      g_string_append (self->out, instead);
      return at + n_noise;
    }
  if (starts (at, "{lambda("))
    {
      g_string_append (self->out, "{lambda");
      self->n_open++;
      return skip_brackets (self->name, at + 7);
    }
  if (*at == '(')
    return take_round_bracket (self, at);
  if (*at == '<')
    return take_angle_bracket (self, at);

  if (ends_return_type (self, at))
    {
      if (has_suffix (self->out, "decltype") && at[1] == '(')
        at = skip_brackets (self->name, at + 1) - 1;
      g_string_truncate (self->out, self->start);
      return at + 1;
    }

  g_string_append_c (self->out, *at);
  if (*at == '[' || *at == '{')
    self->n_open++;
  else if (self->n_open > 0
           && (*at == ')' || *at == ']' || *at == '}' || (*at == '>' && at[-1] != '-')))
    {
      self->n_open--;
      self->n_templates -= *at == '>' && self->n_templates > 0;
    }
  else if (*at == '\'' && self->n_open == 0)
    {
      self->start = self->out->len;
      self->is_named = FALSE;
    }
  return at + 1;
}

/* Whether a word is part of a type or of what a demangler puts before a function's name. */
static gboolean
is_type_keyword (CgText word)
{
  static const char *const keywords[] = {
    "unsigned", "signed",  "long",     "short",      "const",   "volatile",    "struct",
    "class",    "enum",    "union",    "static",     "virtual", "non-virtual", "covariant",
    "return",   "thunk",   "to",       "new",        "new[]",   "delete",      "delete[]",
    "operator", "public:", "private:", "protected:", "__cdecl", "__thiscall",  "__stdcall",
  };

  for (guint i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (word.length == strlen (keywords[i]) && cg_text_has_prefix (word, keywords[i]))
      return TRUE;
  return FALSE;
}

/* Whether a word that stands alone before a function's name can be its return type. Without a
 * scope or an asterisk, only the language's own types can be told from the verb of a phrase. */
static gboolean
is_certain_type (CgText word)
{
  static const char *const types[] = { "void",  "bool",   "boolean", "char",    "byte",    "int",
                                       "float", "double", "auto",    "wchar_t", "__int128" };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (word.length == strlen (types[i]) && cg_text_has_prefix (word, types[i]))
      return TRUE;
  for (gsize i = 0; i < word.length; i++)
    if (strchr (":.<*&[", word.data[i]) != NULL)
      return TRUE;
  return is_type_keyword (word);
}

/* Whether @rest, the text after a list of parameters, could follow one in a function's name. */
static gboolean
may_follow_parameters (const char *rest)
{
  rest = skip_qualifiers (rest);
  return *rest != ' ' || rest[1] == '[' || rest[1] == '\0';
}

/* Traces name their spans freely: "SELECT count(*) FROM a", "Load config(base)". Shortening such a
 * phrase would drop words that carry its meaning. */
static gboolean
is_phrase (const char *name)
{
  const char *word = name;
  gboolean has_plain_word = FALSE;
  gboolean is_template = FALSE;
  const char *at = name;

  if (starts (name, "decltype ("))
    return FALSE;
  while (*at != '\0' && *at != '\'')
    {
      if (*at == 'o' && skip_operator (name, at) > at)
        return FALSE;
      if (*at == '(' && at > word && at[-1] != '.' && at[-1] != ':')
        {
          /* A demangled C++ name has a return type only if it is a template, and that type can
           * be any word. */
          return (has_plain_word && !is_template)
                 || !may_follow_parameters (skip_brackets (name, at));
        }
      if (*at == ' ')
        {
          has_plain_word |= at > word && !is_certain_type (cg_text_between (word, at));
          is_template = FALSE;
          word = ++at;
        }
      else if (*at == '<' || *at == '(' || *at == '[' || *at == '{')
        {
          is_template |= *at == '<';
          at = skip_brackets (name, at);
        }
      else
        at++;
    }
  /* There are no parameters, so shortening could only damage angle brackets, as in "Parse
   * <html>" or "if a<b". */
  return has_plain_word && strstr (name, "::") == NULL;
}

static gboolean
is_native (const char *name)
{
  const char *bracket = strpbrk (name, "(<");
  gboolean has_native_syntax =
      strstr (name, "::") != NULL || starts (name, "operator") || starts (name, "decltype (")
      || starts (name, "0x0") || strstr (name, "'0x0") != NULL
      || (bracket != NULL && bracket > name && (is_word (bracket[-1]) || bracket[-1] == ']'));

  return has_native_syntax && !is_phrase (name);
}

static char *
shorten (const char *name, CgNameDetail detail)
{
  g_autoptr (GString) tidy = NULL;
  Shortener self = { .detail = detail };

  if (!is_native (name))
    return g_strdup (name);

  tidy = g_string_new (name);
  if (cut_rust_hash (tidy))
    unescape_rust (tidy);
  self.name = self.parameters_end = tidy->str;
  self.last_bracket = strrchr (self.name, '(') ?: self.name;
  self.out = g_string_sized_new (64);
  for (const char *at = self.name; *at != '\0';)
    {
      const char *token = skip_plain (at);

      g_string_append_len (self.out, at, token - at);
      at = *token != '\0' ? take_token (&self, token) : token;
    }
  if (self.out->len == 0)
    g_string_append (self.out, name);
  return g_string_free (self.out, FALSE);
}

/* Returns where the detail starts in a name such as "Source </usr/include/stdio.h>", or NULL. */
static const char *
find_call_detail (const char *name)
{
  const char *at = name;

  while (g_ascii_isalpha (*at))
    at++;
  return at > name && starts (at, " <") && g_str_has_suffix (at, ">") && !starts (name, "operator")
             ? at + 2
             : NULL;
}

char *
cg_short_name (const char *name, CgNameDetail detail)
{
  const char *start = find_call_detail (name);
  g_autofree char *inner = start != NULL ? g_strndup (start, strlen (start) - 1) : NULL;
  g_autofree char *shortened = NULL;

  if (start == NULL)
    return shorten (name, detail);
  /* The arguments of a template are what tells its instances apart. */
  if (*inner != '/')
    shortened =
        shorten (inner, (CgNameDetail){ MAX (detail.template_depth, 1), detail.has_parameters });
  else
    shortened = g_strdup (
        detail.template_depth == 0 && !detail.has_parameters ? cg_path_get_base (inner) : inner);
  return g_strdup_printf ("%.*s%s>", (int) (start - name), name, shortened);
}
