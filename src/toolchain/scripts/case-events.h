// What the libraries that run-test.sh preloads into a test program share. They write a line for each event to the file
// $CPPMEND_EVENTS: `start`, `failure` or `end`, a file, a line and a text, with tabs between.
// They run only the cases that $CPPMEND_CASES names, if it names any. With $CPPMEND_LIST they run none, and print names.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *events, *chosen, *listing;
static pid_t observed;

static char *take(const char *variable) {
  const char *value = getenv(variable);
  char *copy = value && *value ? strdup(value) : 0;
  unsetenv(variable);
  return copy;
}

// The programs that a case starts are not observed.
__attribute__((constructor)) static void readSettings() {
  events = take("CPPMEND_EVENTS");
  chosen = take("CPPMEND_CASES");
  listing = take("CPPMEND_LIST");
  observed = getpid();
  const char *preloaded = getenv("LD_PRELOAD"), *others = preloaded ? strchr(preloaded, ':') : 0;
  if (others) setenv("LD_PRELOAD", others + 1, 1);
  else unsetenv("LD_PRELOAD");
}

// The file is opened each time, since a case may close descriptors that it did not open.
static void record(const char *kind, const char *file, int line, const char *text) {
  const int descriptor = events && getpid() == observed ? open(events, O_WRONLY | O_APPEND | O_CREAT, 0644) : -1;
  if (descriptor < 0) return;
  char flat[2000];
  snprintf(flat, sizeof flat, "%s", text);
  for (char *at = flat; (at = strchr(at, '\n'));) *at = '\x1e';
  dprintf(descriptor, "%s\t%s\t%d\t%s\n", kind, file, line, flat);
  close(descriptor);
}

// Whether the case is to run.
static bool start(const char *name, const char *file, int line) {
  if (listing) {
    dprintf(STDOUT_FILENO, "\ncppmend-case %s\n", name);
    return false;
  }
  char entry[2000];
  snprintf(entry, sizeof entry, "\n%s\n", name);
  if (chosen && !strstr(chosen, entry)) return false;
  record("start", file, line, name);
  return true;
}
