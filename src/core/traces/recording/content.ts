import { isRecord } from '../../../lib/json.ts';
import { textOf } from '../call.ts';
import type { KeptText } from '../trace.ts';

const MOST_CHARACTERS = 100_000;
const MOST_WRAPPERS = 4;
const MEDIA = /^(input_)?(image|audio|video|file|document|media)(_url|-data|-url)?$/;
/** The Vercel AI SDK's `{type, value}` results. */
const TYPED_VALUE = /^(error-)?(text|json)$|^content$/;

export function keep(text: string): KeptText {
  return text.length > MOST_CHARACTERS ? { text: text.slice(0, MOST_CHARACTERS), cut: true } : { text };
}

/** A prompt or a tool result as text, out of the wrappers that producers put round it. */
export function contentText(content: unknown, wrappersLeft = MOST_WRAPPERS): string {
  if (content === undefined || content === null) return '';
  if (typeof content === 'string' || wrappersLeft === 0) return textOf(content);
  const isParts = Array.isArray(content) && content.length > 0 && content.every(isPart);
  if (isParts) return content.map((part) => contentText(part, wrappersLeft - 1)).join('\n');
  return isPart(content) ? contentText(unwrap(content), wrappersLeft - 1) : textOf(content);
}

function isPart(value: unknown): boolean {
  return unwrap(value) !== undefined;
}

/** What a content part or an MCP result holds. Undefined for a tool's own data. */
function unwrap(part: unknown): unknown {
  if (!isRecord(part)) return undefined;
  const { type, content } = part;
  if (typeof type === 'string') {
    if (MEDIA.test(type)) return part.name === undefined ? `[${type}]` : undefined;
    if (TYPED_VALUE.test(type) && part.value !== undefined) return part.value;
    return /^(input_|output_)?text$/.test(type) ? (part.text ?? content) : undefined;
  }
  if (Array.isArray(content) && isRecord(content[0]) && content[0].type === 'text') return content;
  const held = part.text ?? part.json;
  return held !== undefined && Object.keys(part).length === 1 ? held : undefined;
}

/** Whether a result, or the part that holds it, is marked as an error. */
export function marksFailure(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const marks = [value.type, value.status, value.state, value.outcome];
  return (
    Boolean(value.is_error || value.isError || value.error) ||
    marks.some((mark) => typeof mark === 'string' && /error|failed|denied/.test(mark))
  );
}
