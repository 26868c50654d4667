// An OpenAI-compatible endpoint on loopback whose replies come from a shell, so that a person or an agent can play the model.
//
//   node bench/relay.js serve FOLDER    prints the --base-url for `--model openai-compatible:relay`, and each request
//   node bench/relay.js next FOLDER     waits for a request, and prints what is new in it
//   node bench/relay.js reply FOLDER    answers it from stdin, and then does as `next` does
//
// A reply is YAML: a list of tool calls, each `- Tool: {arguments}`, or else plain text. A further number is how many
// seconds to wait. Tokens are counted as a quarter of the characters of each whole request and reply.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { parse } from 'yaml';
import { call, startScriptedModel } from '../examples/scripted-model.js';

const POLL_MS = 100;

const [action, folder = '', seconds = 'Infinity'] = process.argv.slice(2);
const [requestFile, replyFile] = ['request.txt', 'reply.json'].map((name) => join(folder, name));

function writeWhole(file, content) {
  writeFileSync(`${file}.tmp`, content);
  renameSync(`${file}.tmp`, file);
}

async function waitFor(file, limit = Infinity) {
  for (const end = Date.now() + limit * 1000; !existsSync(file); await sleep(POLL_MS)) if (Date.now() > end) return;
  return readFileSync(file, 'utf8');
}

function toolText({ function: { name, description, parameters } }) {
  return `### ${name}\n${description}\n${JSON.stringify(parameters.properties)}`;
}

/** What the player has not read: the last results, or for a new conversation its task, instructions and tools. */
function requestText({ role, conversation, turn, body: { messages, tools = [] } }, seen) {
  const once = (part, short) => (seen.has(part) ? short : seen.add(part) && part);
  const fresh = messages.slice(messages.findLastIndex((message) => message.role === 'assistant') + 1);
  return [
    `# ${role} ${conversation}, turn ${turn + 1}`,
    ...fresh.map(
      ({ role: from, content }) => `## ${from}\n${from === 'system' ? once(content, '(as before)') : content}`,
    ),
    ...(turn === 0 ? tools.map((tool) => once(toolText(tool), `### ${tool.function.name} (as before)`)) : []),
  ].join('\n\n');
}

async function serve() {
  mkdirSync(folder, { recursive: true });
  for (const file of [requestFile, replyFile]) rmSync(file, { force: true });
  const [seen, oneAtATime] = [new Set(), pLimit(1)];
  const { url } = await startScriptedModel((request) =>
    oneAtATime(async () => {
      const shown = requestText(request, seen);
      console.log(shown);
      writeWhole(requestFile, shown);
      const reply = JSON.parse(await waitFor(replyFile));
      rmSync(replyFile);
      return reply;
    }),
  );
  console.log(url);
}

async function next() {
  console.log((await waitFor(requestFile, Number(seconds))) ?? 'No request is waiting.');
}

async function reply() {
  if (!existsSync(requestFile)) throw new Error('No request is waiting.');
  const written = await text(process.stdin);
  const calls = /^\s*- /.test(written) && parse(written).flatMap((entry) => Object.entries(entry));
  rmSync(requestFile);
  writeWhole(replyFile, JSON.stringify(calls ? calls.map(([name, input]) => call(name, input ?? {})) : written));
  await next();
}

try {
  const run = folder && new Map(Object.entries({ serve, next, reply })).get(action);
  if (!run) throw new Error('Usage: node bench/relay.js serve|next|reply FOLDER [SECONDS]');
  await run();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
