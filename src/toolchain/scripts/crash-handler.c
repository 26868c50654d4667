/*
 * Linked into every traced program. gcov writes its counters only at a normal exit, so this writes them, and the stack,
 * when a signal, a sanitizer or the alarm for a hang ends the program. It is C that every GCC and Clang takes.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void __gcov_dump(void);

#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>

void __sanitizer_set_death_callback(void (*)(void)) __attribute__((weak));

enum { FRAMES = 64 };
struct frame { ElfW(Addr) address, base; const char *module; };

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
  struct frame *frame = data;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && frame->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      frame->base = module->dlpi_addr;
      frame->module = module->dlpi_name;
      return 1;
    }
  }
  return 0;
}

/* The program may lie in /tmp, which is gone after the command, so addr2line is run on its frames now. */
static void write_stack(void) {
  static char offsets[FRAMES][24], program[32];
  void *addresses[FRAMES];
  struct frame frames[FRAMES] = {{0}};
  const char *path = getenv("CPPMEND_STACK");
  int file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : -1;
  int depth = file < 0 ? 0 : backtrace(addresses, FRAMES);
  snprintf(program, sizeof program, "/proc/%d/exe", getpid());
  for (int i = 0; i < depth; i++) {
    /* A return address belongs to the statement after the call. */
    frames[i].address = (ElfW(Addr))addresses[i] - 1;
    dl_iterate_phdr(find_module, &frames[i]);
  }
  for (int i = 0; i < depth;) {
    const char *module = frames[i].module;
    char *arguments[FRAMES + 4] = {"addr2line", "-Cfpie", module && *module ? (char *)module : program};
    for (int next = 3; i < depth && frames[i].module == module; i++) {
      snprintf(arguments[next++] = offsets[i], sizeof offsets[i], "%lx", (long)(frames[i].address - frames[i].base));
    }
    pid_t child = vfork();
    if (child == 0) {
      dup2(file, 1);
      close(2);
      execvp(arguments[0], arguments);
      _exit(1);
    }
    waitpid(child, NULL, 0);
  }
}
#else
static void write_stack(void) {}
#endif

static const int SIGNALS[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM, SIGTRAP};

static void write_stack_and_counters(void) {
  static int begun;
  if (__sync_lock_test_and_set(&begun, 1)) return;
  /* Writing takes locks that the dying program may hold. */
  signal(SIGALRM, SIG_DFL);
  alarm(60);
  write_stack();
  __gcov_dump();
}

static void on_signal(int number) {
  write_stack_and_counters();
  signal(number, SIG_DFL);
  raise(number);
}

__attribute__((constructor(101))) static void install_handlers(void) {
  /* After a stack overflow, the handler needs a stack of its own. */
  static char spare[1 << 18];
  stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  const char *seconds = getenv("CPPMEND_ALARM");
  sigaltstack(&stack, NULL);
  /* timeout sends its signal twice: to the program, and to its group. */
  sigaddset(&action.sa_mask, SIGTERM);
  for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) sigaction(SIGNALS[i], &action, NULL);
  if (seconds) alarm(atoi(seconds));
#ifdef __GLIBC__
  /* Its first call loads a library, which a handler must not do. */
  void *unused;
  backtrace(&unused, 1);
  if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(write_stack_and_counters);
#endif
}
