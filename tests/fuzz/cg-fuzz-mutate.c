/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "fuzz/cg-fuzz.h"

static const char *const numbers[] = {
  "0",
  "1",
  "2",
  "3",
  "5",
  "-1",
  "0.5",
  "1e18",
  "null",
  "2147483648",
  "4294967295",
  "9223372036854",
  "9223372036854775",
  "-9223372036854775",
  "4611686018427387904",
  "9223372036854775807",
  "-9223372036854775807",
  "-9223372036854775808",
  "18446744073709551615",
  "ffffffff",
  "3fffffffffffffff",
  "7fffffffffffffff",
  "8637bd05af5",
};

/* Replaces the first number from @at on. */
static void
replace_number (GString *bytes, gsize at, const char *number)
{
  while (at < bytes->len && !g_ascii_isdigit (bytes->str[at]))
    at++;
  while (at > 0 && g_ascii_isdigit (bytes->str[at - 1]))
    at--;
  g_string_insert (g_string_erase (bytes, at, strspn (bytes->str + at, "0123456789")), at, number);
}

/* Where the first line, item or member after @at begins. */
static gsize
find_piece (const GString *bytes, gsize at, char separator)
{
  const char *found = memchr (bytes->str + at, separator, bytes->len - at);

  return found != NULL ? (gsize) (found + 1 - bytes->str) : bytes->len;
}

void
cg_fuzz_mutate (GString *bytes, GRand *dice)
{
  char separator = "\n,{"[g_rand_int_range (dice, 0, 3)];
  gsize at = g_rand_int_range (dice, 0, bytes->len);
  gsize piece = find_piece (bytes, g_rand_int_range (dice, 0, bytes->len), separator);
  gsize length = find_piece (bytes, piece, separator) - piece;

  switch (g_rand_int_range (dice, 0, 7))
    {
    case 0:
      bytes->str[at] ^= 1 << g_rand_int_range (dice, 0, 8);
      break;
    case 1:
      bytes->str[at] = bytes->str[g_rand_int_range (dice, 0, bytes->len)];
      break;
    case 2:
      g_string_erase (bytes, piece, length);
      break;
    case 3:
      g_string_insert_len (bytes, find_piece (bytes, at, separator), bytes->str + piece, length);
      break;
    default:
      replace_number (bytes, at, numbers[g_rand_int_range (dice, 0, G_N_ELEMENTS (numbers))]);
    }
}
