/* Two functions that call each other: is_even() runs six times and is_odd() five. */

int is_even (int number);
int is_odd (int number);

/* NOLINTBEGIN(misc-no-recursion) */
int
is_even (int number)
{
  return number == 0 ? 1 : is_odd (number - 1);
}

int
is_odd (int number)
{
  return number == 0 ? 0 : is_even (number - 1);
}
/* NOLINTEND(misc-no-recursion) */

int
main (void)
{
  return !is_even (10);
}
