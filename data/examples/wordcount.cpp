// The program behind Open Example: it counts the words of some made-up documents.
// With -DAFTER it splits text without copying it, and has gained a cache that is never freed.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#define KEEP __attribute__((noinline))

using Counts = std::map<std::string, int, std::less<>>;

KEEP std::string make_document(std::mt19937 &dice)
{
  std::string text;
  for (int word = 0; word < 1500; word++)
    text += "supercalifragilistic" + std::to_string(dice() % (40 + dice() % 9000)) + ' ';
  return text;
}

#ifdef AFTER
using Word = std::string_view;
#else
using Word = std::string;
#endif

struct Words : std::vector<Word> {};

KEEP Words split_words(const std::string &text)
{
  Words words;
  for (size_t start = 0, end; (end = text.find(' ', start)) != text.npos; start = end + 1)
    words.emplace_back(text.data() + start, end - start);
  return words;
}

KEEP void count_words(const Words &words, Counts &counts)
{
  for (const Word &word : words)
    if (auto known = counts.find(std::string_view(word)); known != counts.end())
      known->second++;
    else
      counts.emplace(std::string_view(word), 1);
}

char *latest_preview;

KEEP void cache_preview(const std::string &text)
{
  latest_preview = new char[12000];
  std::memcpy(latest_preview, text.data(), 12000);
}

KEEP void print_report(const Counts &counts)
{
  std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
  std::stable_sort(sorted.begin(), sorted.end(), [](auto &a, auto &b) { return a.second > b.second; });
  std::printf("%s: %d\n", sorted[0].first.c_str(), sorted[0].second);
  std::this_thread::sleep_for(std::chrono::milliseconds(60));
}

int main()
{
  std::mt19937 dice(1);
  std::vector<std::string> batch;
  Counts counts;

  for (int document = 1; document <= 60; document++) {
    batch.push_back(make_document(dice));
    count_words(split_words(batch.back()), counts);
#ifdef AFTER
    cache_preview(batch.back());
#endif
    if (document % 20 == 0)
      batch.clear();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  print_report(counts);
}
