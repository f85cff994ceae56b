/* SPDX-License-Identifier: GPL-3.0-or-later */

/* As much of Python's "marshal" format as a profile needs. One thread uses it. */
#pragma once

#include "base/containers/cg-strings.h"
#include "base/io/cg-input.h"

typedef enum
{
  CG_MARSHAL_OTHER, /* a value that no profile needs, such as None */
  CG_MARSHAL_NUMBER,
  CG_MARSHAL_STRING,
  CG_MARSHAL_TUPLE,
  CG_MARSHAL_CODE,
  CG_MARSHAL_DICTIONARY, /* Its items are keys and values in turn. */
} CgMarshalType;

typedef struct
{
  CgMarshalType type;
  CgStringId string;
  double number;
  guint32 first_item;
  guint32 n_items;
} CgMarshalObject;

/* Zeroed, it is empty. The first object is the outermost. */
typedef struct
{
  CG_VEC (CgMarshalObject) objects;
  CgIds items;
  gboolean is_cut; /* The outermost object then has only those of its items that are whole. */
} CgMarshal;

/* Reads one object with all that it holds. Its strings go to @strings. */
gboolean cg_marshal_read (CgMarshal *marshal, CgInput *input, CgStrings *strings, GError **error);
void cg_marshal_clear (CgMarshal *marshal);

static inline const CgMarshalObject *
cg_marshal_get_item (const CgMarshal *marshal, const CgMarshalObject *object, guint32 index)
{
  return &marshal->objects.data[marshal->items.data[object->first_item + index]];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgMarshal, cg_marshal_clear)
