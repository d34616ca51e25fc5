import type { Fields } from '../../lib/json.ts';
import { ANTHROPIC } from './anthropic.ts';
import type { CallReader, Reading } from './dialect.ts';
import { stringAt, unrecognised } from './errors.ts';
import { OPENAI_RESPONSES } from './openai-responses.ts';
import { OTEL_PARTS } from './otel/parts.ts';
import { argumentsOf, looksLikeCall, refuseStrays } from './strays.ts';
import { isUiToolPart, readUiToolPart, VERCEL } from './vercel.ts';

export type PartKind = CallReader | 'text' | 'result' | 'silent';

// The formats' type names don't clash, so one table reads them all, even mixed in one list.
const KINDS = new Map<unknown, PartKind>();
for (const type of ['text', 'input_text', 'output_text', 'refusal']) KINDS.set(type, 'text');
for (const { calls, results, silent } of [OPENAI_RESPONSES, ANTHROPIC, VERCEL, OTEL_PARTS]) {
  for (const [type, reader] of Object.entries(calls)) KINDS.set(type, reader);
  for (const type of results) KINDS.set(type, 'result');
  for (const type of silent) KINDS.set(type, 'silent');
}

const TEXT_KEYS = new Set(['type', 'text', 'content', 'refusal', 'citations', 'annotations', 'logprobs']);
const NO_KEYS = new Set<string>();

export function kindOf(part: Fields): PartKind | undefined {
  return KINDS.get(part.type);
}

/** Reads one part of a message, or one item with no role. Calls count whoever's message holds them. */
export function readPart(part: Fields, path: string, reading: Reading, fromAssistant: boolean): void {
  const { out } = reading;
  const type = typeof part.type === 'string' ? part.type : '';
  const kind = type === '' && typeof part.text === 'string' ? 'text' : kindOf(part);
  if (isUiToolPart(type, part, kind !== undefined)) {
    readUiToolPart(type, part, out);
  } else if (typeof kind === 'function') {
    kind(part, reading, path);
  } else if (kind === 'result') {
    const id = part.tool_use_id ?? part.toolCallId ?? part.call_id ?? part.callId ?? part.tool_call_id;
    out.result(id ?? part.id, part.toolName ?? part.name);
  } else if (kind === 'text') {
    refuseStrays(part, path, TEXT_KEYS);
    if (fromAssistant) out.say(stringAt(part.text ?? part.content ?? part.refusal ?? '', `${path}.text`));
  } else if (kind === undefined) {
    readUnknownPart(type, part, path, reading, fromAssistant);
  }
}

function readUnknownPart(
  type: string,
  part: Fields,
  path: string,
  { out }: Reading,
  fromAssistant: boolean,
): void {
  const isAppData = type.startsWith('data-');
  if (!isAppData && (looksLikeCall(part) || (fromAssistant && type !== ''))) {
    out.unreadable(
      typeof part.name === 'string' ? part.name : type,
      argumentsOf(part),
      part.call_id ?? part.id,
    );
    return;
  }
  refuseStrays(part, path, NO_KEYS);
  if (fromAssistant && !isAppData) throw unrecognised(`${path} has no "type"`);
}
