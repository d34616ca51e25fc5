import { isDeepStrictEqual } from 'node:util';
import { exceedsDepth, type Fields, isRecord } from '../../../lib/json.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { eachRecord, recordAt } from '../errors.ts';
import type { Format, PartReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import type { Recorder } from '../recording/recorder.ts';
import { refuseStrays } from '../strays.ts';
import { readProviderCall } from './provider-tools.ts';
import { RESULT, STEPS } from './vercel-steps.ts';

const UI_TOOL_PREFIX = 'tool-';
const CUSTOM_KEYS = new Set(['type', 'kind']);

function readInvocation(call: Fields, out: Recorder, tool = call.toolName): void {
  const { state, toolCallId: id } = call;
  const args = call.input ?? call.args ?? call.rawInput;
  // While a call streams, its arguments are a valid object that lacks the rest.
  if (state === 'input-streaming' || state === 'partial-call') {
    out.unreadable(tool, args, id);
    return;
  }
  const index = call.providerExecuted ? readProviderCall(tool, args, id, out) : out.call(tool, args, id);
  if (state === 'result' || (typeof state === 'string' && state.startsWith('output-'))) {
    out.trace.addResult(index, call.output ?? call.result ?? call.errorText, call);
  }
}

/** A provider's own part. It holds no call, unless it stands for turns that did. */
const readCustom: PartReader = (part, reading, path) => {
  refuseStrays(part, path, CUSTOM_KEYS);
  if (typeof part.kind !== 'string') reading.out.gap('a custom part is of no known kind');
  else if (part.kind.includes('compaction')) noteSummary(reading);
};

export const VERCEL: Format = {
  name: 'the Vercel AI SDK',
  send: 'the result of generateText, or its steps',
  object: RESULT,
  list: STEPS,
  parts: {
    'tool-call': (part, { out }) => readInvocation(part, out),
    'dynamic-tool': (part, { out }) => readInvocation(part, out),
    'tool-invocation': (part, { out }, path) =>
      readInvocation(recordAt(part.toolInvocation, `${path}.toolInvocation`), out),
    custom: readCustom,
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

/** Anthropic's summary of earlier turns comes as a text part. */
export function isSummaryText({ providerMetadata, providerOptions }: Fields): boolean {
  const provider = providerMetadata ?? providerOptions;
  return isRecord(provider) && isRecord(provider.anthropic) && provider.anthropic.type === 'compaction';
}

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
