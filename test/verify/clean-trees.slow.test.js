// Nothing that ROOT's build or another candidate left behind may help a candidate, or hide what it does.
import { it } from 'node:test';
import { aboveClamp, assertOutcome, FIX, flavourOf, returning } from './flavours.js';

const { system, withProject, slowIt } = flavourOf(import.meta.url);

const GENERATES = {
  make: "$(shell echo 'const int SLACK = 0;' > src/slack.h)",
  cmake: 'file(WRITE ${CMAKE_BINARY_DIR}/slack.h "const int SLACK = 0;\\n")',
  meson: "configure_file(output: 'slack.h', configuration: {'SLACK': 0})",
};

const WITH_HEADER = {
  files: {
    'src/sign.cc':
      '#include <zero.h>\n\nint sign(int value) {\n  return value < 0 ? -1 : value > 0 ? 1 : OF_ZERO;\n}\n',
    'src/zero.h': 'const int OF_ZERO = 1;\n',
  },
};

withProject('clean trees', WITH_HEADER, (select) => {
  it('keep no header that another candidate generated', async () => {
    const generates = [{ more: GENERATES[system] }];
    const uses = [aboveClamp('#include "slack.h"'), returning('value > high + SLACK ? high : value')];
    assertOutcome(await select([generates, uses]), 'none', 'still-fails', 'does-not-build');
  });

  it('compile a unit again when a new header hides the one that it was cached with', async () => {
    const files = { 'include/zero.h': 'const int OF_ZERO = 0;\n' };
    assertOutcome(await select([[FIX, { files }]]), 'none', 'regresses');
  });
});

const option = (name) => `option(${name} "" OFF)\nif(${name})\n  add_compile_definitions(${name})\nendif()`;
const turnOn = (name) => ['CMakeLists.txt', `${name} "" OFF`, `${name} "" ON`];

const WITH_OPTIONS = {
  system: 'cmake',
  more: `${option('NUM_BOUNDED')}\n${option('NUM_ZERO')}`,
  files: {
    'src/num.cc': `int clamp(int value, int low, int high) {
#ifdef NUM_BOUNDED
  if (value > high) return high;
#endif
  if (value < low) return low;
  return value;
}
`,
    'src/sign.cc':
      'int sign(int value) {\n#ifdef NUM_ZERO\n  if (!value) return 0;\n#endif\n  return value < 0 ? -1 : 1;\n}\n',
  },
};

withProject("an option's new default", WITH_OPTIONS, (select) => {
  it('can be the fix', async () => assertOutcome(await select([[turnOn('NUM_BOUNDED')]]), 'verified', 'valid'));
  slowIt('can break a test', async () => assertOutcome(await select([[FIX, turnOn('NUM_ZERO')]]), 'none', 'regresses'));
});
