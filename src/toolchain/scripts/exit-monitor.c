/*
 * Linked into the programs and shared libraries of a build that is judged, with the linker's --wrap for each function
 * below. An exit code of 0 does not say that a test ran to its end, so this appends a line to $CPPMEND_EXITS when code
 * ends the program with 0 by a call, or when the program outlives a failed assertion. It also notes each start and each
 * orderly end, so that a program which vanishes in any other way, such as by exec, shows too.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each module has its own copy, and a project's own wrapper of the same function wins. */
#define WRAPPER __attribute__((weak, visibility("hidden")))

extern char program_main[] __asm__("main") __attribute__((weak));
void __gcov_dump(void) __attribute__((weak));

struct place { ElfW(Addr) address; const char *module; };

static pid_t first_process;
static int initialized;
static void *failed_at;

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
  struct place *place = data;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && place->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      place->address -= module->dlpi_addr;
      if (*module->dlpi_name) place->module = module->dlpi_name;
      return 1;
    }
  }
  return 0;
}

/* How a forked child ends is for its parent to judge. */
static int is_child(void) { return first_process && getpid() != first_process; }

static void report(const char *how, void *return_address) {
  char program[4096] = "";
  const char *path = getenv("CPPMEND_EXITS");
  /* A return address belongs to the statement after the call. */
  struct place call = {(ElfW(Addr))return_address - 1, program}, entry = {(ElfW(Addr))program_main, program};
  if (!path || is_child() || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  dl_iterate_phdr(find_module, &call);
  dl_iterate_phdr(find_module, &entry);
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (file < 0) return;
  /* The kernel draws these bytes for each program that it starts, whereas process ids repeat from sandbox to sandbox. */
  unsigned run = ((const unsigned *)getauxval(AT_RANDOM))[3];
  dprintf(file, "%s\t%x\t%s\t%s\t%lx\t%s\t%lx\n", how, run, program, call.module, (long)call.address, entry.module, (long)entry.address);
  close(file);
}

/* Only exit itself writes the coverage counters. */
#define WRAP_EXIT(name, skips_counters) \
  void __real_##name(int); \
  WRAPPER void __wrap_##name(int status) { \
    report(status & 255 ? "ended" : initialized ? "exit" : "before-main", __builtin_return_address(0)); \
    if (skips_counters && __gcov_dump && !is_child()) __gcov_dump(); \
    __real_##name(status); \
  }

WRAP_EXIT(exit, 0)
WRAP_EXIT(_exit, 1)
WRAP_EXIT(_Exit, 1)
WRAP_EXIT(quick_exit, 1)

void __real_pthread_exit(void *);
WRAPPER void __wrap_pthread_exit(void *value) {
  /* Once the main thread has ended so, the program ends with 0. */
  if (syscall(SYS_gettid) == getpid()) report("exit", __builtin_return_address(0));
  __real_pthread_exit(value);
}

void __real_abort(void);
WRAPPER void __wrap_abort(void) {
  report("ended", failed_at = __builtin_return_address(0));
  __real_abort();
}

void __real___assert_fail(const char *, const char *, unsigned, const char *);
WRAPPER void __wrap___assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  report("ended", failed_at = __builtin_return_address(0));
  __real___assert_fail(condition, file, line, function);
}

__attribute__((constructor(101))) static void begin(void) {
  first_process = getpid();
  /* hook.c is about to start this program again. */
  if (!getenv("CPPMEND_HOOK")) report("started", program_main + 1);
}

/* This object is linked last, so the module's other initializers have run by now. */
__attribute__((constructor)) static void end_initialization(void) { initialized = 1; }

__attribute__((destructor(101))) static void end(void) {
  report(failed_at ? "survived" : "ended", failed_at);
}
