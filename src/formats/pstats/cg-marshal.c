/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/pstats/cg-marshal.h"

#include <math.h>

#define IS_REMEMBERED 0x80 /* in a tag: later objects may refer to this one */
#define MAX_DIGITS 5 /* A long integer with more digits, of 15 bits each, is no figure anyway. */

/* A tuple or a dictionary that is being read. */
typedef struct
{
  guint32 object;
  gsize first_pending;
  guint64 n_wanted;   /* G_MAXUINT64 for a dictionary, which has a closing tag instead */
  guint64 line_after; /* In code, a number without a tag follows this many items. Else it is 0. */
} Container;

typedef struct
{
  CgMarshal *marshal;
  CgInput *input;
  CgStrings *strings;
  CG_VEC (Container) open;
  CgIds pending; /* the items so far of all that are open */
  CgIds remembered;
  CgIds interned;      /* Python 2 refers to earlier strings by this list. */
  guint n_code_counts; /* how many numbers start a code object; 0 before the first */
} Parser;

/* Reads a little-endian number, or notes the cut and returns 0. */
static guint64
take (Parser *self, guint size)
{
  guint64 number = 0;

  self->marshal->is_cut |= !cg_input_need (self->input, size);
  for (guint i = 0; i < size && !self->marshal->is_cut; i++)
    number |= (guint64) (guint8) *self->input->pos++ << 8 * i;
  return number;
}

static CgMarshalObject
take_string (Parser *self, guint64 length)
{
  CgMarshalObject object = { CG_MARSHAL_STRING };

  self->marshal->is_cut |= !cg_input_need (self->input, length);
  if (self->marshal->is_cut)
    return object;
  object.string = cg_strings_intern (self->strings, self->input->pos, length);
  self->input->pos += length;
  return object;
}

static double
take_long (Parser *self)
{
  gint64 n_digits = (gint32) take (self, 4);
  double number = 0;

  for (gint64 i = 0; i < ABS (n_digits) && !self->marshal->is_cut; i++)
    number += ldexp (take (self, 2), 15 * MIN (i, MAX_DIGITS));
  return n_digits < 0 ? -number : number;
}

static double
take_double (Parser *self)
{
  guint64 bits = take (self, 8);
  double number;

  memcpy (&number, &bits, sizeof number);
  return number;
}

static void
open_container (Parser *self, guint64 n_wanted)
{
  cg_vec_push (&self->open, (Container){ self->marshal->objects.len, self->pending.len, n_wanted });
}

/* "python -m profile" names the outermost call by the script's whole compiled code, which has to
 * be read past. Code starts with five numbers since Python 3.11, and with six in 3.8 to 3.10. The
 * first code in a file is a module's, whose flags cannot be taken for the string that follows. */
static void
open_code (Parser *self)
{
  if (self->n_code_counts == 0 && cg_input_need (self->input, 21))
    self->n_code_counts = ((guint8) self->input->pos[20] & ~IS_REMEMBERED) == 's' ? 5 : 6;
  for (guint i = 0; i < MAX (self->n_code_counts, 5); i++)
    take (self, 4);
  open_container (self, self->n_code_counts == 5 ? 10 : 9);
  cg_vec_last (&self->open).line_after = 8;
}

static void
close_container (Parser *self)
{
  CgMarshal *marshal = self->marshal;
  Container container = self->open.data[--self->open.len];

  marshal->objects.data[container.object].first_item = marshal->items.len;
  marshal->objects.data[container.object].n_items = self->pending.len - container.first_pending;
  for (gsize i = container.first_pending; i < self->pending.len; i++)
    cg_vec_push (&marshal->items, self->pending.data[i]);
  self->pending.len = container.first_pending;
  cg_vec_push (&self->pending, container.object);
}

static gboolean
take_reference (Parser *self, const CgIds *list)
{
  guint64 index = take (self, 4);

  if (index < list->len && !self->marshal->is_cut)
    cg_vec_push (&self->pending, list->data[index]);
  return index < list->len || self->marshal->is_cut;
}

/* Returns FALSE for a tag that no profile has. */
static gboolean
take_object (Parser *self, guint tag)
{
  CgMarshalObject object = { CG_MARSHAL_NUMBER };
  gsize n_open = self->open.len;
  char type = (char) (tag & ~IS_REMEMBERED);

  switch (type)
    {
    case 'r':
      return take_reference (self, &self->remembered);
    case 'R':
      return take_reference (self, &self->interned);
    case '0':
      if (n_open == 0 || cg_vec_last (&self->open).n_wanted != G_MAXUINT64)
        return FALSE;
      close_container (self);
      return TRUE;
    case '{':
      object.type = CG_MARSHAL_DICTIONARY;
      open_container (self, G_MAXUINT64);
      break;
    case ')':
    case '(':
      object.type = CG_MARSHAL_TUPLE;
      open_container (self, take (self, type == ')' ? 1 : 4));
      break;
    case '<':
    case '>':
      object.type = CG_MARSHAL_OTHER;
      open_container (self, take (self, 4));
      break;
    case ':':
      object.type = CG_MARSHAL_OTHER;
      open_container (self, 3);
      break;
    case 'c':
      object.type = CG_MARSHAL_CODE;
      open_code (self);
      break;
    case 'z':
    case 'Z':
      object = take_string (self, take (self, 1));
      break;
    case 't':
      cg_vec_push (&self->interned, self->marshal->objects.len);
      G_GNUC_FALLTHROUGH;
    case 'a':
    case 'A':
    case 'u':
    case 's':
      object = take_string (self, take (self, 4));
      break;
    case 'i':
      object.number = (gint32) take (self, 4);
      break;
    case 'I':
      object.number = (gint64) take (self, 8);
      break;
    case 'l':
      object.number = take_long (self);
      break;
    case 'g':
      object.number = take_double (self);
      break;
    case 'y':
      take_double (self);
      take_double (self);
      G_GNUC_FALLTHROUGH;
    case 'N':
    case 'T':
    case 'F':
    case '.':
      object.type = CG_MARSHAL_OTHER;
      break;
    default:
      return FALSE;
    }
  if (tag & IS_REMEMBERED)
    cg_vec_push (&self->remembered, self->marshal->objects.len);
  if (self->open.len == n_open && !self->marshal->is_cut)
    cg_vec_push (&self->pending, self->marshal->objects.len);
  cg_vec_push (&self->marshal->objects, object);
  return TRUE;
}

static gboolean
parse (Parser *self, GError **error)
{
  do
    {
      guint tag;

      if (self->open.len > 0 && cg_vec_last (&self->open).line_after > 0
          && self->pending.len - cg_vec_last (&self->open).first_pending
                 == cg_vec_last (&self->open).line_after)
        take (self, 4);
      tag = take (self, 1);

      if (!self->marshal->is_cut && !take_object (self, tag))
        return cg_input_fail (self->input, error,
                              _ ("this is nothing that Python writes in a profile"));
      while (self->open.len > 0 && !self->marshal->is_cut
             && self->pending.len - cg_vec_last (&self->open).first_pending
                    == cg_vec_last (&self->open).n_wanted)
        close_container (self);
    }
  while (self->open.len > 0 && !self->marshal->is_cut);

  if (self->open.len > 1)
    self->pending.len = self->open.data[1].first_pending;
  self->open.len = MIN (self->open.len, 1);
  if (self->open.len > 0)
    close_container (self);
  return TRUE;
}

gboolean
cg_marshal_read (CgMarshal *marshal, CgInput *input, CgStrings *strings, GError **error)
{
  Parser self = { marshal, input, strings };
  gboolean is_read = parse (&self, error);

  cg_vec_clear (&self.open);
  cg_vec_clear (&self.pending);
  cg_vec_clear (&self.remembered);
  cg_vec_clear (&self.interned);
  return is_read;
}

void
cg_marshal_clear (CgMarshal *marshal)
{
  cg_vec_clear (&marshal->objects);
  cg_vec_clear (&marshal->items);
}
