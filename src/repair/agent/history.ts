// Builds the messages that a model is sent. New messages are only appended, so the provider's cache stays valid until
// old tool output is masked.
import type { AssistantContent, ModelMessage, ToolResultPart } from 'ai';
import { estimateTokens, type ModelRequest } from '../../models/ask.js';
import { contextTokensOf } from '../../models/catalogue.js';
import type { Model } from '../../models/providers.js';
import { promptNotice } from '../../roles/roles.js';
import type { RecordedCall, Trajectory, Turn } from '../record/trajectory.js';
import type { RoleToolset } from './tools.js';

/** Beyond this size, sending old output on every turn costs more than losing the cache once. */
const MASKING_THRESHOLD_TOKENS = 80_000;
const SHARE_OF_CONTEXT = 0.7;
const RECENT_TURNS = 5;
/** A result this short, such as an edit's, saves nothing by being hidden. */
const SHORT_CHARACTERS = 300;

export const isArguments = (input: unknown): input is Record<string, unknown> =>
  typeof input === 'object' && input !== null && !Array.isArray(input);

function replyContent({ content }: Turn, withReasoning: boolean): AssistantContent {
  const parts = (typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content)
    .filter((part) => (part.type === 'reasoning' ? withReasoning : part.type !== 'text' || part.text.trim() !== ''))
    // Providers reject a history with arguments that are not an object, even if their own model wrote them.
    .map((part) => (part.type === 'tool-call' && !isArguments(part.input) ? { ...part, input: {} } : part));
  const saysSomething = parts.some(({ type }) => type !== 'reasoning');
  return saysSomething ? parts : [...parts, { type: 'text', text: promptNotice('empty-reply') }];
}

const isLong = ({ result }: RecordedCall): boolean => (result?.text.length ?? 0) > SHORT_CHARACTERS;

function resultPart(call: RecordedCall, masked: boolean): ToolResultPart {
  const value = masked && isLong(call) ? promptNotice('masked') : (call.result?.text ?? '');
  const type = call.result?.isError ? 'error-text' : 'text';
  return { type: 'tool-result', toolCallId: call.id, toolName: call.name, output: { type, value } };
}

export function modelRequestOf(
  { system, task, turns, masked }: Trajectory,
  model: Model,
  toolset: RoleToolset,
): ModelRequest {
  const { tools, submit } = toolset;
  const mayGiveUp = tools.some(({ name }) => name === 'GiveUp');
  const messages: ModelMessage[] = [{ role: 'user', content: task }];
  for (const [at, turn] of turns.entries()) {
    const voided = turn.model !== model.id || (model.provider.bindsReasoning && at < masked.at);
    messages.push(
      { role: 'assistant', content: replyContent(turn, !voided) },
      turn.calls.length > 0
        ? { role: 'tool', content: turn.calls.map((call) => resultPart(call, at < masked.before)) }
        : { role: 'user', content: promptNotice(turn.cutOff ? 'cut-off' : 'no-call', { submit, mayGiveUp }) },
    );
  }
  // Masking never changes the task, so it is always cached. The cache is read at the end of the previous request, and
  // written at the end of this one.
  const cacheAfter = [0, messages.length - 3, messages.length - 1];
  // Writing to a cache costs extra, which a single turn never earns back.
  return { system, messages, tools, ...(toolset.turns > 1 && { cacheAfter }) };
}

function hiddenBy({ turns, masked }: Trajectory, before: number): RecordedCall[] {
  return turns.slice(masked.before, Math.max(0, before)).flatMap(({ calls }) => calls.filter(isLong));
}

function mask(trajectory: Trajectory, before: number): void {
  trajectory.masked = { before, at: trajectory.turns.length };
}

/** Hides all old output at once when the history has grown long, provided that this frees enough to last a while. */
export function maskIfLong(trajectory: Trajectory, model: Model): void {
  const last = trajectory.turns.at(-1);
  if (!last || trajectory.masked.at === trajectory.turns.length) return;
  const limit = Math.min(MASKING_THRESHOLD_TOKENS, contextTokensOf(model) * SHARE_OF_CONTEXT);
  const size = last.tokens.input + last.tokens.output + estimateTokens(last.calls.map(({ result }) => result?.text));
  const before = trajectory.turns.length - RECENT_TURNS;
  if (size > limit && estimateTokens(hiddenBy(trajectory, before)) > limit / 4) mask(trajectory, before);
}

/** Masks more output after a provider has said that the context is full. Returns false if nothing is left to mask. */
export function maskMore(trajectory: Trajectory): boolean {
  const before = [RECENT_TURNS, 1, 0]
    .map((kept) => trajectory.turns.length - kept)
    .find((turn) => hiddenBy(trajectory, turn).length > 0);
  if (before !== undefined) mask(trajectory, before);
  return before !== undefined;
}
