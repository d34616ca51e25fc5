import { isDeepStrictEqual } from 'node:util';
import { exceedsDepth, type Fields, isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Dialect } from './dialect.ts';
import { eachRecord, recordAt } from './errors.ts';
import type { Recorder } from './transcript.ts';

const UI_TOOL_PREFIX = 'tool-';

function readInvocation(call: Fields, out: Recorder, tool = call.toolName): void {
  const args = call.input ?? call.args ?? call.rawInput;
  // While a call streams, its arguments are a valid object that lacks the rest.
  if (call.state === 'input-streaming' || call.state === 'partial-call')
    out.unreadable(tool, args, call.toolCallId);
  else out.call(tool, args, call.toolCallId);
}

export const VERCEL: Dialect = {
  calls: {
    'tool-call': (part, { out }) => readInvocation(part, out),
    'dynamic-tool': (part, { out }) => readInvocation(part, out),
    'tool-invocation': (part, { out }, path) =>
      readInvocation(recordAt(part.toolInvocation, `${path}.toolInvocation`), out),
  },
  results: ['tool-result', 'tool-error'],
  silent: [
    'step-start',
    'redacted-reasoning',
    'reasoning-file',
    'file',
    'source',
    'source-url',
    'source-document',
    'tool-approval-request',
    'tool-approval-response',
  ],
};

/** A UI part of type `tool-<name>`. Its `state` tells a tool named "result" from a model's `tool-result`. */
export function isUiToolPart(type: string, part: Fields, typeIsKnown: boolean): boolean {
  if (!type.startsWith(UI_TOOL_PREFIX)) return false;
  return !typeIsKnown || (part.state !== undefined && !part.toolName && !part.toolInvocation);
}

export function readUiToolPart(type: string, part: Fields, out: Recorder): void {
  readInvocation(part, out, type.slice(UI_TOOL_PREFIX.length));
}

/** Version 4 repeats a message's calls in `toolInvocations`, in order. Reads those that `parts` lacks. */
export function readToolInvocations(message: Fields, path: string, out: Recorder): void {
  const inParts = partsOf(message)
    .map((part) => part.toolInvocation)
    .filter(isRecord);
  let repeated = 0;
  let step: unknown;
  eachRecord(message.toolInvocations, `${path}.toolInvocations`, (call) => {
    if (isSameInvocation(call, inParts[repeated])) {
      repeated++;
      return;
    }
    if (step !== undefined && call.step !== step) out.nextTurn();
    step = call.step;
    readInvocation(call, out);
  });
}

function isSameInvocation(call: Fields, other: Fields | undefined): boolean {
  if (!other || call.toolCallId !== other.toolCallId || call.toolName !== other.toolName) return false;
  return !exceedsDepth(call.args, LIMITS.jsonDepth) && isDeepStrictEqual(call.args, other.args);
}

/** Version 4 also repeats the text of `parts`, or of the last step, in `content`. */
export function repeatsParts(message: Fields, content: string): boolean {
  if (message.parts === undefined) return false;
  const texts = partsOf(message).map((part) =>
    part.type === 'text' && typeof part.text === 'string' ? part.text : '',
  );
  return texts.join('').endsWith(content);
}

function partsOf(message: Fields): Fields[] {
  return Array.isArray(message.parts) ? message.parts.filter(isRecord) : [];
}
