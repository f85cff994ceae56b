/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-stack.h"

#include "formats/common/cg-sampled.h"
#include "formats/perf/cg-perf-lines.h"
#include "formats/perf/cg-perf-modules.h"

/* What a line says about a frame, apart from the function's name. */
typedef struct
{
  CgStringId module;
  CgStringId file;
  guint32 line;
  guint32 flags;
  guint32 stray; /* whose module it will have, or CG_NONE; see cg-perf-modules.h */
} Context;

/* A frame that waits for its module, and so for its symbol. */
typedef struct
{
  CgStringId name;
  Context context;
  CgFrameId frame;
} OpenFrame;

/* A function's name on a frame line, and the frame that it last stood for. */
typedef struct
{
  CgStringId name;
  CgFrameId frame;
  Context context;
} Name;

typedef struct
{
  const char *text;
  CgPerfStretch code;
  guint32 length;
  guint32 first_name; /* outermost first */
  guint32 n_names;    /* 0 for a source line */
  Context context;
  gboolean was_outermost; /* in some sample */
} Line;

typedef struct
{
  guint32 line;
  guint32 source; /* CG_NONE if no source line follows */
} Entry;

struct _CgPerfStack
{
  CgReader *reader;
  GStringChunk *texts;
  CG_VEC (Line) lines;
  CgIndex line_index;
  CG_VEC (Name) names;
  CgMap functions;
  CG_VEC (Entry) entries;
  gboolean is_offered;
  guint32 n_earlier_lines; /* that were known before this sample */
  CgPerfModules *modules;
  CG_VEC (OpenFrame) open_frames;
  CgIndex open_frame_index;
};

typedef struct
{
  const CgPerfStack *stack;
  CgText text;
} Wanted;

CgPerfStack *
cg_perf_stack_new (CgReader *reader)
{
  CgPerfStack *self = g_new0 (CgPerfStack, 1);

  self->reader = reader;
  self->texts = g_string_chunk_new (64 << 10);
  self->modules = cg_perf_modules_new ();
  return self;
}

CgPerfStack *
cg_perf_stack_copy (const CgPerfStack *self)
{
  CgPerfStack *copy = g_memdup2 (self, sizeof *self);

  copy->texts = g_string_chunk_new (64 << 10);
  copy->modules = cg_perf_modules_copy (self->modules);
  cg_vec_unshare (&copy->lines);
  cg_index_unshare (&copy->line_index);
  cg_vec_unshare (&copy->names);
  cg_map_unshare (&copy->functions);
  cg_vec_unshare (&copy->entries);
  cg_vec_unshare (&copy->open_frames);
  cg_index_unshare (&copy->open_frame_index);
  return copy;
}

void
cg_perf_stack_free (CgPerfStack *self)
{
  g_string_chunk_free (self->texts);
  cg_vec_clear (&self->lines);
  cg_index_clear (&self->line_index);
  cg_vec_clear (&self->names);
  cg_map_clear (&self->functions);
  cg_vec_clear (&self->entries);
  cg_perf_modules_free (self->modules);
  cg_vec_clear (&self->open_frames);
  cg_index_clear (&self->open_frame_index);
  g_free (self);
}

static gboolean
is_wanted (guint32 row, gconstpointer data)
{
  const Wanted *wanted = data;
  const Line *line = &wanted->stack->lines.data[row];

  return line->length == wanted->text.length
         && memcmp (line->text, wanted->text.data, line->length) == 0;
}

static inline guint32
index_line (CgPerfStack *self, CgText text, guint32 new_row)
{
  return cg_index_intern (&self->line_index, cg_hash_bytes (text.data, text.length), is_wanted,
                          &(Wanted){ self, text }, new_row);
}

guint32
cg_perf_stack_find_line (CgPerfStack *self, CgText text)
{
  return index_line (self, text, CG_NONE);
}

static CgStringId
intern (CgPerfStack *self, CgText text)
{
  return cg_builder_string (self->reader->builder, text.data, text.length);
}

static void
add_name (CgPerfStack *self, CgText text)
{
  cg_vec_push (&self->names, (Name){ .name = intern (self, text), .frame = CG_NONE });
}

static void
describe_frame (CgPerfStack *self, const CgPerfFrame *frame, Line *line)
{
  CgText symbol = frame->symbol;
  const char *arrow;

  line->code = (CgPerfStretch){ frame->address - frame->offset, frame->address };
  line->context.module = intern (self, frame->module);
  line->context.stray = CG_NONE;
  if (line->context.module != CG_NO_STRING)
    cg_perf_modules_add_code (self->modules, line->code, line->context.module);
  line->context.flags = frame->is_inlined ? CG_SYMBOL_INLINED : 0;
  line->first_name = self->names.len;
  /* Java's agent writes an inline chain as one symbol. Elsewhere an arrow is C++'s operator. */
  if (cg_perf_is_jit_map (cg_profile_string (self->reader->builder->profile, line->context.module)))
    while (self->names.len - line->first_name < CG_MAX_SYMBOLS_PER_FRAME
           && (arrow = memmem (symbol.data, symbol.length, "->", 2)) != NULL)
      {
        add_name (self, cg_text_between (symbol.data, arrow));
        symbol = cg_text_between (arrow + 2, symbol.data + symbol.length);
      }
  add_name (self, symbol);
  line->n_names = self->names.len - line->first_name;
  cg_builder_note_chain_length (self->reader->builder, line->n_names);
}

guint32
cg_perf_stack_learn_line (CgPerfStack *self, CgText text)
{
  guint32 known = cg_perf_stack_find_line (self, text);
  Line line = { .length = text.length };
  CgPerfSource source;
  CgPerfFrame frame;

  if (known != CG_NONE)
    return known;
  if (cg_perf_parse_source (text, &source))
    line.context = (Context){ .file = intern (self, source.file),
                              .line = source.line,
                              .flags = source.is_inlined ? CG_SYMBOL_INLINED : 0 };
  else if (cg_perf_parse_frame (text, &frame))
    describe_frame (self, &frame, &line);
  else
    return CG_NONE;

  line.text = g_string_chunk_insert_len (self->texts, text.data, text.length);
  cg_vec_push (&self->lines, line);
  return index_line (self, text, self->lines.len - 1);
}

gboolean
cg_perf_stack_push (CgPerfStack *self, guint32 line)
{
  if (self->lines.data[line].n_names == 0)
    {
      if (self->entries.len == 0 || cg_vec_last (&self->entries).source != CG_NONE)
        return FALSE;
      cg_vec_last (&self->entries).source = line;
      return TRUE;
    }

  if (self->is_offered)
    self->entries.len = 0;
  self->is_offered = FALSE;
  cg_vec_push (&self->entries, (Entry){ line, CG_NONE });
  return TRUE;
}

void
cg_perf_stack_offer (CgPerfStack *self, guint32 line)
{
  self->is_offered = cg_perf_stack_push (self, line);
}

CgPerfEnd
cg_perf_stack_judge_end (const CgPerfStack *self)
{
  guint32 last;

  if (self->entries.len == 0)
    return CG_PERF_END_EMPTY;
  last = cg_vec_last (&self->entries).line;
  if (last >= self->n_earlier_lines)
    return CG_PERF_END_NEW;
  return self->lines.data[last].was_outermost ? CG_PERF_END_OUTERMOST : CG_PERF_END_INNER;
}

static CgSymbol
make_symbol (CgPerfStack *self, CgStringId name, const Context *context)
{
  return (CgSymbol){ cg_sampled_function (self->reader, &self->functions, name, context->module,
                                          context->file),
                     context->file, context->line, context->flags };
}

static CgFrameId
make_open_frame (CgPerfStack *self, CgStringId name, const Context *context)
{
  OpenFrame wanted = { name, *context, CG_NONE };
  guint32 row = cg_index_intern_record (&self->open_frame_index, &self->open_frames, &wanted,
                                        offsetof (OpenFrame, frame));
  OpenFrame *open = &self->open_frames.data[row];

  if (open->frame == CG_NONE)
    open->frame = cg_builder_append_frame (self->reader->builder, CG_NONE, 0);
  return open->frame;
}

static CgFrameId
make_frame (CgPerfStack *self, CgStringId name, const Context *context)
{
  CgSymbol symbol;

  if (context->stray != CG_NONE)
    return make_open_frame (self, name, context);
  symbol = make_symbol (self, name, context);
  return cg_builder_symbol_frame (self->reader->builder, &symbol);
}

static inline CgSiteId
descend (CgPerfStack *self, CgSiteId site, const Line *line, Context context)
{
  for (guint32 i = 0; i < line->n_names; i++)
    {
      Name *name = &self->names.data[line->first_name + i];

      if (G_UNLIKELY (name->frame == CG_NONE
                      || memcmp (&name->context, &context, sizeof context) != 0))
        {
          name->context = context;
          name->frame = make_frame (self, name->name, &context);
        }
      site = cg_builder_site (self->reader->builder, site, name->frame);
      context.flags |= CG_SYMBOL_INLINED;
    }
  return site;
}

/* The nearest frame outwards that is a real function. */
typedef struct
{
  const Line *line; /* NULL outside the outermost frame */
  Entry entry;
  guint32 stray; /* CG_NONE unless perf marked it as inlined */
} Host;

/* Whether a frame that perf marks as inlined really is. The outermost frame at an address never is,
 * and nor is that same frame again, which is a recursive call. */
static inline gboolean
is_inlined_into (const Host *host, const Line *line, Entry entry)
{
  return host->line != NULL && host->line->code.address == line->code.address
         && !(host->entry.line == entry.line && host->entry.source == entry.source);
}

/* Settles whether a frame is inlined and where its module comes from, and moves @host on. */
static inline void
place_frame (CgPerfStack *self, Host *host, Entry entry, Context *context)
{
  const Line *line = &self->lines.data[entry.line];

  if ((context->flags & CG_SYMBOL_INLINED) == 0)
    {
      if (G_UNLIKELY (host->stray != CG_NONE) && context->module != CG_NO_STRING)
        cg_perf_modules_add_callee (self->modules, host->stray, line->code, context->module);
      *host = (Host){ line, entry, CG_NONE };
      return;
    }

  if (!is_inlined_into (host, line, entry))
    {
      CgStringId name = self->names.data[line->first_name].name;

      *host = (Host){ line, entry, CG_NONE };
      if (context->module == CG_NO_STRING)
        host->stray = cg_perf_modules_add_stray (self->modules, line->code, name);
      context->flags &= ~CG_SYMBOL_INLINED;
    }
  context->module = host->line->context.module;
  context->stray = host->stray;
}

CgSiteId
cg_perf_stack_take_site (CgPerfStack *self)
{
  Host host = { .stray = CG_NONE };
  CgSiteId site = CG_NONE;

  if (self->entries.len > 0)
    self->lines.data[cg_vec_last (&self->entries).line].was_outermost = TRUE;
  self->n_earlier_lines = self->lines.len;

  for (gsize i = self->entries.len; i-- > 0;)
    {
      Entry entry = self->entries.data[i];
      const Line *line = &self->lines.data[entry.line];
      Context context = line->context;

      if (cg_is_cancelled_at (self->reader->cancellable, i + 1))
        break;
      if (entry.source != CG_NONE)
        {
          context.file = self->lines.data[entry.source].context.file;
          context.line = self->lines.data[entry.source].context.line;
          context.flags |= self->lines.data[entry.source].context.flags;
        }
      place_frame (self, &host, entry, &context);
      site = descend (self, site, line, context);
    }

  self->entries.len = 0;
  self->is_offered = FALSE;
  return site != CG_NONE ? site
                         : cg_builder_site (self->reader->builder, CG_NONE,
                                            cg_sampled_unknown_frame (self->reader));
}

void
cg_perf_stack_finish (CgPerfStack *self)
{
  cg_perf_modules_resolve (self->modules, self->reader->cancellable);
  for (gsize i = 0; i < self->open_frames.len && !cg_is_cancelled_at (self->reader->cancellable, i);
       i++)
    {
      OpenFrame *open = &self->open_frames.data[i];
      CgSymbol symbol;

      open->context.module = cg_perf_modules_get (self->modules, open->context.stray);
      symbol = make_symbol (self, open->name, &open->context);
      cg_builder_set_symbols (self->reader->builder, open->frame, &symbol, 1);
    }
}
