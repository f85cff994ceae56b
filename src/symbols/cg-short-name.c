#include "symbols/cg-short-name.h"

#include "base/cg-text.h"
#include "base/cg-vec.h"

/* How far past a dot to look for a sign that it is none between scopes. */
#define MAX_SCOPE_LENGTH 200
#define RUST_HASH_LENGTH (sizeof "::h0123456789abcdef" - 1)

static gboolean
is_word (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static gboolean
starts (const char *text, const char *prefix)
{
  return *text == *prefix && strncmp (text, prefix, strlen (prefix)) == 0;
}

static gboolean
ends (const GString *text, const char *suffix)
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

/* Rust's first mangling scheme, as a C++ demangler leaves it. */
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

/* Past "operator" and its symbols, whose brackets pair with nothing; @at itself if it is no
 * operator. */
static const char *
skip_operator (const char *name, const char *at)
{
  static const char *const symbols[] = { "()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                         ">>", "<=", ">=",  "->",  "<",   ">" };

  if (!starts (at, "operator") || (at > name && is_word (at[-1])) || is_word (at[8]))
    return at;
  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (starts (at + 8, symbols[i]))
      return at + 8 + strlen (symbols[i]);
  return at + 8;
}

/* Past the bracket that closes the one at @at, or at the end of a name that lacks it. */
static const char *
skip_brackets (const char *name, const char *at)
{
  gboolean is_angle = *at == '<';
  gsize n_round = 0;
  gsize n_angle = 0;

  do
    {
      const char *after = *at == 'o' ? skip_operator (name, at) : at;

      if (after > at)
        {
          at = after;
          continue;
        }
      if (*at == '(' || *at == '[' || *at == '{')
        n_round++;
      else if ((*at == ')' || *at == ']' || *at == '}') && n_round > 0)
        n_round--;
      else if (is_angle && n_round == 0 && *at == '<')
        n_angle++;
      else if (is_angle && n_round == 0 && *at == '>' && at[-1] != '-')
        n_angle--;
      at++;
    }
  while (*at != '\0' && n_round + n_angle > 0);
  return at;
}

/* How much to leave out at @at because it says nothing to a reader, and what to write instead. */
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

static const char *
skip_qualifiers (const char *at)
{
  static const char *const qualifiers[] = { " const", " volatile", " &&", " &" };

  for (guint i = 0; i < G_N_ELEMENTS (qualifiers); i++)
    if (starts (at, qualifiers[i]))
      at += strlen (qualifiers[i]);
  return at;
}

typedef struct
{
  const char *name;
  const char *last_bracket; /* only a name with parameters has a return type */
  CgNameDetail detail;
  GString *out;
  gsize start;  /* where the name that is being written began; Callgrind chains several with ' */
  gsize n_open; /* brackets */
  gsize n_templates;
  gboolean is_named; /* the function's own name is out, so no later blank ends a return type */
} Shortener;

static const char *
take_round_bracket (Shortener *self, const char *at)
{
  char before = self->out->len > self->start ? self->out->str[self->out->len - 1] : ' ';

  if (starts (at, "(anonymous namespace)::"))
    return at + strlen ("(anonymous namespace)::");
  if (self->n_open == 0 && before != ' ' && before != '.' && before != ':')
    {
      /* Parameters. Those of a function that only encloses this one never show. */
      const char *end = skip_brackets (self->name, at);
      gboolean encloses = starts (skip_qualifiers (end), "::");

      self->is_named = TRUE;
      if (encloses || !self->detail.has_parameters)
        return skip_qualifiers (end);
    }
  self->n_open++;
  g_string_append_c (self->out, '(');
  return at + 1;
}

/* Whether the bracket at @at is part of the name itself, and no list of arguments: Rust's
 * "<Type as Trait>::method", Java's "<init>", GCC's "<lambda()>". @name is what came before it. */
static gboolean
opens_path (CgText name, const char *at)
{
  char before = name.length > 0 ? name.data[name.length - 1] : '.';

  if (before == '<')
    return name.data[0] == '<';
  return before == '.' || before == '\''
         || (before == ':'
             && (starts (at, "<impl ") || starts (at, "<init>") || starts (at, "<clinit>")
                 || starts (at, "<lambda")));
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
    return starts (at, " (anonymous namespace)") || ends (self->out, "decltype");
  if (at > self->name && (at[-1] == '*' || at[-1] == '&'))
    return TRUE;
  return at < self->last_bracket && !starts (at, " thunk to ") && !ends (self->out, "thunk")
         && !ends (self->out, "thunk to");
}

static const char *
take (Shortener *self, const char *at)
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
      if (ends (self->out, "decltype") && at[1] == '(')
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

static gboolean
is_native (const char *name)
{
  const char *bracket = strpbrk (name, "(<");

  return strstr (name, "::") != NULL || starts (name, "operator") || starts (name, "decltype (")
         || starts (name, "0x0") || strstr (name, "'0x0") != NULL
         || (bracket != NULL && bracket > name && (is_word (bracket[-1]) || bracket[-1] == ']'));
}

char *
cg_short_name (const char *name, CgNameDetail detail)
{
  g_autoptr (GString) tidy = NULL;
  Shortener self = { .detail = detail };

  if (!is_native (name))
    return g_strdup (name);

  tidy = g_string_new (name);
  if (cut_rust_hash (tidy))
    unescape_rust (tidy);
  self.name = tidy->str;
  self.last_bracket = strrchr (self.name, '(') ?: self.name;
  self.out = g_string_sized_new (64);
  for (const char *at = self.name; *at != '\0';)
    at = take (&self, at);
  if (self.out->len == 0)
    g_string_append (self.out, name);
  return g_string_free (self.out, FALSE);
}

/* A bracket that is open while a name is folded. The offsets are in the output. */
typedef struct
{
  char closer;
  gboolean is_list; /* of template arguments or parameters */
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

/* Writes the closer at @at, and returns where to go on. @marks is the mark of @at. */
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

/* Go, Java and Python put dots between scopes, but so do file names and a compiler's suffixes. */
static gboolean
is_dot_between_scopes (const char *at)
{
  static const char *const suffixes[] = { "isra",     "constprop",  "part", "cold", "llvm",
                                          "lto_priv", "localalias", "so",   "dll",  "dylib",
                                          "exe",      "py",         "js",   "php",  "rb" };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (starts (at + 1, suffixes[i]) && !is_word (at[1 + strlen (suffixes[i])]))
      return FALSE;
  /* Go numbers the closures of a function, and the number alone says nothing. */
  if (starts (at, ".func") && g_ascii_isdigit (at[5]))
    return FALSE;
  return g_ascii_isalpha (at[1]) || (at[1] != '\0' && strchr ("_(<", at[1]) != NULL);
}

const char *
cg_short_name_skip_scope (const char *short_name)
{
  const char *dot = NULL;

  for (const char *at = short_name;
       *at != '\0' && *at != '\'' && skip_operator (short_name, at) == at;)
    {
      if ((starts (at, "::") || starts (at, "->")) && at[2] != '\0'
          && (at[2] != '<' || opens_path (cg_text_between (short_name, at + 2), at + 2)))
        return at + 2;
      /* The dots of a Go import path are not those of scopes. */
      if (*at == '/' && at > short_name && g_ascii_isalpha (at[1]))
        return at + 1;
      if (*at == ' ' || *at == '@' || *at == '+' || *at == '/')
        return *at == '+' ? NULL : dot;
      if (*at == '.' && dot == NULL && at > short_name && is_dot_between_scopes (at))
        dot = at + 1;
      if (dot != NULL && at - dot > MAX_SCOPE_LENGTH)
        break;
      at = strchr ("(<[{", *at) != NULL ? skip_brackets (short_name, at) : at + 1;
    }
  return dot;
}

const char *
cg_short_name_get_last (const char *short_name)
{
  for (const char *rest; (rest = cg_short_name_skip_scope (short_name)) != NULL;)
    short_name = rest;
  return short_name;
}

char *
cg_stable_name (const char *name)
{
  static GRegex *volatile_parts;

  if (strpbrk (name, ".:[") == NULL)
    return g_strdup (name);
  if (g_once_init_enter (&volatile_parts))
    g_once_init_leave (
        &volatile_parts,
        g_regex_new (" \\[clone [^\\]]*\\]"
                     "|\\.(?:isra|constprop|part|lto_priv|llvm|__uniq|specialized|cold)\\.[0-9A-F]+"
                     "|\\.(?:cold|localalias)$"
                     "|::h[0-9a-f]{16}\\b|\\[[0-9a-f]{12,16}\\]|(?<=^\\(anonymous )([^:]*):\\d+",
                     G_REGEX_OPTIMIZE, 0, NULL));
  return g_regex_replace (volatile_parts, name, -1, 0, "\\1", 0, NULL) ?: g_strdup (name);
}
