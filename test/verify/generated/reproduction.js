// The Test that shows the bug: 75 lines need two pages.

const SOURCE = `#include <stdio.h>
#include "pages.h"

int main() {
  if (pages(75) == 2) return 0;
  printf("expected 2 pages, got %d\\n", pages(75));
  return 1;
}
`;

export function reproductionOf({ system, form, fault, reproduction, sources, template }) {
  const built = system === 'make' ? '"$CPPMEND_SOURCE"' : '"$CPPMEND_BUILD/project"';
  if (reproduction === 'runs the program') {
    const run = system === 'make' ? 'make -s pager && ./pager' : `${built}/pager`;
    return { files: [], command: `${run} pages 75 2` };
  }
  const library = form === 'shared' ? `-L${built} -lpaging -Wl,-rpath,${built}` : `${built}/libpaging.a`;
  const command = [
    template && system === 'make' && `make -s ${template.output} &&`,
    'c++ -Iinclude',
    template && `-I${built}`,
    fault === 'inactive branch' && '-DPAGER_FAST',
    'repro.cc',
    reproduction === 'links the library' ? library : sources.join(' '),
    '-o repro && ./repro',
  ];
  return { files: [{ path: 'repro.cc', content: SOURCE }], command: command.filter(Boolean).join(' ') };
}
