// Preloaded into a UnitTest++ program. Projects bundle the library and link it statically, so its headers can't be
// found and its functions can't be interposed. These declarations repeat the layout of its classes instead.
#include <link.h>
#include "case-events.h"

namespace unittest {
struct Details {
  const char *suite, *name, *file;
  int line;
};

struct Test;
// [Itanium C++ ABI 2.5.2] An object's vptr points at the third word of its virtual table.
struct VirtualTable {
  void *offset, *type, *destructors[2];
  void (*run)(Test *);
};
struct Test {
  void **table;
  Details details;
  Test *next;
};

struct Reporter {
  virtual ~Reporter() {}
  virtual void start(const Details &) = 0;
  virtual void failure(const Details &, const char *) = 0;
  virtual void finish(const Details &, float) = 0;
  virtual void summary(int, int, int, float) = 0;
};
struct Results {
  Reporter *reporter;
};
}
using namespace unittest;

namespace {
struct Replacement {
  VirtualTable table;
  void **original;
};

Results **(*currentResults)();
int (*originalMain)(int, char **, char **);

struct Recorder : Reporter {
  Reporter *own;
  void start(const Details &test) {
    if (own) own->start(test);
  }
  void failure(const Details &test, const char *message) {
    record("failure", test.file, test.line, message);
    if (own) own->failure(test, message);
  }
  void finish(const Details &test, float seconds) {
    record("end", "", 0, "");
    if (own) own->finish(test, seconds);
  }
  void summary(int tests, int failed, int failures, float seconds) {
    if (own) own->summary(tests, failed, failures, seconds);
  }
};

VirtualTable *tableOf(Test *test) { return reinterpret_cast<VirtualTable *>(test->table - 2); }

void runObserved(Test *test) {
  static Recorder recorder;
  Reporter *&reporter = (*currentResults())->reporter;
  if (reporter != &recorder) {
    recorder.own = reporter;
    reporter = &recorder;
  }
  const Details &details = test->details;
  const bool inSuite = strcmp(details.suite, "DefaultSuite") != 0;
  char name[1000];
  snprintf(name, sizeof name, "%s%s%s", inSuite ? details.suite : "", inSuite ? "::" : "", details.name);
  if (!start(name, details.file, details.line)) return;
  test->table = reinterpret_cast<Replacement *>(tableOf(test))->original;
  tableOf(test)->run(test);
}

int readBase(dl_phdr_info *program, size_t, void *base) {
  *static_cast<char **>(base) = reinterpret_cast<char *>(program->dlpi_addr);
  return 1;
}

// A program exports none of a static library's functions, so run-test.sh passes on what `nm` says of them.
void *find(const char *symbol, const char *table) {
  const char *entry = table ? strstr(table, symbol) : 0;
  unsigned long offset;
  if (!entry || sscanf(entry, "%*s %*[TtWw] %lx", &offset) != 1) return dlsym(RTLD_DEFAULT, symbol);
  char *base;
  dl_iterate_phdr(readBase, &base);
  return base + offset;
}

// Cases register themselves before main.
int observedMain(int count, char **words, char **) {
  char *symbols = take("CPPMEND_SYMBOLS");
  const auto firstTest = reinterpret_cast<Test **(*)()>(find("_ZN8UnitTest4Test11GetTestListEv", symbols));
  currentResults = reinterpret_cast<Results **(*)()>(find("_ZN8UnitTest11CurrentTest7ResultsEv", symbols));
  free(symbols);
  Test *const first = firstTest && currentResults ? *firstTest() : 0;
  size_t tests = 0;
  for (Test *test = first; test; test = test->next) ++tests;
  // Held by a static, so that a leak checker does not report it.
  static Replacement *volatile replacements = static_cast<Replacement *>(calloc(tests + 1, sizeof(Replacement)));
  Replacement *replacement = replacements;
  for (Test *test = first; test; test = test->next, ++replacement) {
    *replacement = {*tableOf(test), test->table};
    replacement->table.run = runObserved;
    test->table = replacement->table.destructors;
  }
  return originalMain(count, words, environ);
}
}

extern "C" int __libc_start_main(decltype(originalMain) main, int count, char **words, void *a, void *b, void *c, void *d) {
  originalMain = main;
  const auto original = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return original(observedMain, count, words, a, b, c, d);
}
