// Everyday work of several kinds, for the benchmark of verdicts. The argument is how much work
// checksum() does, in percent.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

static std::mt19937 dice (1);
static volatile double sink;

#define CHORE __attribute__ ((noinline)) void

extern "C" CHORE
checksum (int rounds)
{
  unsigned sum = dice ();
  for (int i = 0; i < rounds; i++)
    sum = (sum ^ sum >> 7) * 31 + i;
  sink = sum;
}

CHORE
sort_numbers ()
{
  std::vector<unsigned> numbers (6000);
  std::generate (numbers.begin (), numbers.end (), std::ref (dice));
  std::sort (numbers.begin (), numbers.end ());
  sink = numbers[9];
}

template <class Table>
CHORE
count_words ()
{
  Table table;
  for (int i = 0; i < 2500; i++)
    table[std::to_string (dice () % 2000)]++;
  sink = table.size ();
}

CHORE
match_patterns ()
{
  std::regex pattern ("([0-4]+(5|7))+");
  for (int i = 0; i < 250; i++)
    sink = std::regex_search (std::to_string (dice ()), pattern);
}

CHORE
print_and_parse ()
{
  std::stringstream text;
  for (int i = 0; i < 600; i++)
    text << std::sin (dice ()) << ' ';
  for (double number; text >> number;)
    sink = number;
}

int
main (int argc, char **argv)
{
  int percent = argc > 1 ? std::stoi (argv[1]) : 100;
  for (int round = 0; round < 100; round++)
    {
      checksum (400 * percent);
      sort_numbers ();
      count_words<std::map<std::string, int> > ();
      count_words<std::unordered_map<std::string, int> > ();
      match_patterns ();
      print_and_parse ();
    }
}
