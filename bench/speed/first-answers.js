// The first answers on LLVM's headers, beside Universal Ctags and beside codegraph's way to the same answers.
import { join } from 'node:path';
import { execaSync } from 'execa';
import { makeFolder } from '../../test/support/folders.js';
import { copyOf, kept, llvmHeaders } from '../support/corpora.js';
import { CLASS, firstAnswers } from '../support/first-answers.js';
import { inTurn, resourcesOf } from '../support/measure.js';
import { row } from '../support/rows.js';

const PEER = '@colbymchenry/codegraph@1.6.1';
const WITHOUT_NETWORK = ['bwrap', '--dev-bind', '/', '/', '--unshare-net', '--'];

/** The peer answers nothing until it has indexed the whole tree. */
async function peerAnswers(root) {
  const installed = kept('codegraph', (folder) =>
    execaSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', PEER]),
  );
  const env = { HOME: makeFolder(), CODEGRAPH_TELEMETRY: '0', DO_NOT_TRACK: '1', CODEGRAPH_NO_DOWNLOAD: '1' };
  const program = [...WITHOUT_NETWORK, join(installed, 'node_modules/.bin/codegraph')];
  const commands = [['init'], ['query', CLASS], ['callers', CLASS]];
  const runs = await inTurn(commands, (command) => resourcesOf([...program, ...command], { cwd: root, env }));
  return {
    seconds: runs.reduce((total, { seconds }) => total + seconds, 0),
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}

export default async function measure() {
  const root = copyOf(llvmHeaders());
  const { rows, seconds, megabytes } = await firstAnswers(root);
  const peer = await peerAnswers(root);
  const besideName = 'codegraph';
  return [
    ...rows('First'),
    row('A class and its uses, from nothing', {
      ours: seconds.FindReferences,
      beside: peer.seconds,
      besideName,
      unit: 's',
      atMost: 1 / 4,
    }),
    row('Peak memory', { ours: megabytes, beside: peer.megabytes, besideName, unit: 'MB', atMost: 1 }),
  ];
}
