import { posix } from 'node:path';
import type { Outcome } from '../../../sandbox/sandbox.js';
import { quote } from '../../../sandbox/shell.js';
import { ciOptions } from '../../configuring/ci-settings.js';
import { LAUNCH_COMPILERS } from '../../compiler/shims.js';
import { firstError, logOf, shellLine } from '../../building/environment.js';
import type { BuildContext, BuildSystem, BuildConfiguration } from '../system.js';
import { testSwitchValue } from '../test-switches.js';
import { openAutomake } from './automake.js';
import { make } from './make.js';

const BOOTSTRAP = `test -f configure || autoreconf -i || for script in autogen.sh bootstrap bootstrap.sh; do
  test -f $script && NOCONFIGURE=1 bash $script && break
done`;

const enter = ({ buildEnv, folder }: BuildContext): string =>
  `${LAUNCH_COMPILERS} cd ${quote(buildEnv.absolute(folder))}`;

/** Makes `configure` if there is none, and then runs it with these arguments. */
const runConfigure = (context: BuildContext, words: string[]): Promise<Outcome> =>
  context.buildEnv.run(
    'configure',
    `${enter(context)}\n${BOOTSTRAP}\nchmod +x configure; ./configure ${shellLine(words)}`,
  );

async function configureAs(context: BuildContext, { options }: BuildConfiguration): Promise<string | undefined> {
  const outcome = await runConfigure(context, options);
  return outcome.exitCode === 0 ? undefined : logOf(outcome);
}

/** Builds in the source folder, since not every Autotools project supports a separate build folder. */
export const autotools: BuildSystem = {
  name: 'autotools',
  buildFileNames: ['configure.ac', 'configure.in', 'configure'],
  inSource: true,
  configureAs,
  async configure(context, earlier) {
    const { buildEnv, folder, choices, ci } = context;
    // Its Makefiles configure again by themselves.
    if (earlier) return earlier;
    const { output: help } = await runConfigure(context, ['--help']);
    if (!buildEnv.stat(posix.join(folder, 'configure'))) return help;
    const switches = [...new Set(help.match(/(?<=^ {2})--(enable|with)-[\w-]+/gm))];
    const debugging = help.includes('CXXFLAGS') ? ['CXXFLAGS=-g1', 'CFLAGS=-g1'] : [];
    const plain = [
      ...debugging,
      ...switches.filter((option) => testSwitchValue(option)),
      ...choices.options.map((option) => option.replace(/^-D/, '')),
    ];
    const fromCi = ciOptions(ci, (name) => switches.includes(name));
    let log = '';
    for (const options of fromCi.length > 0 ? [[...fromCi, ...plain], plain] : [plain]) {
      const failure = await configureAs(context, { options, notes: [] });
      if (failure === undefined)
        return {
          options,
          notes: log
            ? [`Configuring failed at first, so it was configured without ${fromCi.join(' ')}: ${firstError(log)}`]
            : [],
        };
      log = failure;
    }
    return log;
  },
  isConfigured: ({ buildEnv, folder }) => make.buildFileNames.some((name) => buildEnv.stat(posix.join(folder, name))),
  // Autoconf without Automake, or a script written by hand, gives an ordinary Makefile.
  open: (context) =>
    context.buildEnv.stat(posix.join(context.folder, 'Makefile.am'))
      ? openAutomake(context)
      : make.open(context, { options: [], notes: [] }),
};
