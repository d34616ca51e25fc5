import { isRecord, parseJson } from '../../../lib/json.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { TooManyCallsError } from '../errors.ts';

/** A call that a model wrote in its text. Arguments that are not JSON stay as text. */
export interface WrittenCall {
  tool: unknown;
  args: unknown;
}

/** A stretch of markup. `foreign` is the start of a call in a notation that is not read. */
export type Block = { start: number; end: number } & (
  | { kind: 'calls'; calls: WrittenCall[] }
  | { kind: 'result' | 'speech'; text: string }
  | { kind: 'foreign' }
);

const HERMES = /<tool_call>|<tool_response>|<function=[^<>\s]{1,200}>/;
const HARMONY =
  /(?:<\|start\|>[^<]{0,200}|to=[^<\s=]{1,100} ?)?(?:<\|(?:channel|constrain)\|>[^<]{0,200}){1,3}<\|message\|>|<\|start\|>[^<]{0,200}<\|message\|>/;
/** Llama, Mistral, DeepSeek, Kimi, Granite, Gemma and Claude's XML. */
const FOREIGN =
  /<\|python_tag\|>|\[TOOL_CALLS\]|<[|｜]tool[_▁]call|<start_function_call>|<(?:\w{1,20}:)?invoke name=|<tool_(?:use|calls|code)>/;
const OPENER = new RegExp(`(${HERMES.source})|(${HARMONY.source})|${FOREIGN.source}`, 'g');
const ANY_MARKUP = new RegExp(`${HERMES.source}|<\\|message\\|>|${FOREIGN.source}`);

// A block that is never closed ends where the next one starts, so no text is searched twice.
const CALL_END = /(<\/tool_call>)|(?=<tool_call>)|$/g;
const RESULT_END = /(<\/tool_response>)|(?=<tool_(?:call|response)>)|$/g;
const FUNCTION_END = /(<\/function>(?:\s*<\/tool_call>)?)|(?=<function=|<tool_call>)|$/g;
const HARMONY_END = /(<\|(?:call|end|return)\|>)|(?=<\|(?:start|channel)\|>)|$/g;

export function hasMarkup(text: string): boolean {
  return ANY_MARKUP.test(text);
}

/** Finds Hermes, Qwen and Harmony markup, whether it is meant or only quoted. */
export function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  OPENER.lastIndex = 0;
  for (let open = OPENER.exec(text); open; open = OPENER.exec(text)) {
    const block = blockAt(text, open);
    if (!block) continue;
    if (blocks.push(block) > LIMITS.callsPerRun * 4) throw new TooManyCallsError();
    OPENER.lastIndex = block.end;
  }
  return blocks;
}

function blockAt(
  text: string,
  { 0: opener, 1: tag, 2: header, index: start }: RegExpExecArray,
): Block | undefined {
  const from = start + opener.length;
  const upTo = (pattern: RegExp) => {
    pattern.lastIndex = from;
    const { index, 1: closer = '' } = pattern.exec(text) as RegExpExecArray;
    return { body: text.slice(from, index), end: index + closer.length, isClosed: closer !== '' };
  };
  if (header) {
    const { body, end } = upTo(HARMONY_END);
    return harmonyBlock(header, body, start, end);
  }
  if (tag === '<tool_response>') {
    const { body, end, isClosed } = upTo(RESULT_END);
    return isClosed ? { kind: 'result', text: body.trim(), start, end } : undefined;
  }
  if (tag === '<tool_call>') {
    const { body, end, isClosed } = upTo(CALL_END);
    const isMention = !isClosed && !/^\s*(?:[{[<]|[\w.-]+\s*[<({]|$)/.test(body);
    return isMention ? undefined : { kind: 'calls', calls: callsIn(body.trim()), start, end };
  }
  if (tag && /^\s*<(?:parameter=|\/function>)/.test(text.slice(from, from + 100))) {
    const { body, end } = upTo(FUNCTION_END);
    return { kind: 'calls', calls: xmlCalls(tag + body), start, end };
  }
  return { kind: 'foreign', start, end: from };
}

function harmonyBlock(header: string, body: string, start: number, end: number): Block {
  const recipient = /\bto=([^\s<]+)/.exec(header)?.[1];
  if (recipient && recipient !== 'assistant') {
    return { kind: 'calls', calls: [{ tool: harmonyTool(recipient), args: body }], start, end };
  }
  if (recipient || /^<\|start\|>\w+\./.test(header)) return { kind: 'result', text: body, start, end };
  const isReply = !/<\|channel\|>analysis|^<\|start\|>(?:user|system|developer)/.test(header);
  return { kind: 'speech', text: isReply ? body : '', start, end };
}

export const harmonyTool = (recipient: string) => recipient.replace(/^functions\./, '');

function callsIn(body: string): WrittenCall[] {
  if (body.startsWith('<function=')) return xmlCalls(body);
  const parsed = parseJson(body);
  const calls = Array.isArray(parsed) ? parsed : [parsed];
  if (calls.length === 0 || !calls.every(isRecord)) {
    return [{ tool: /["']name["']\s*:\s*["']([^"']{1,200})/.exec(body)?.[1], args: body || undefined }];
  }
  return calls.map((call) => {
    const { name, id: _id, type: _type, ...rest } = isRecord(call.function) ? call.function : call;
    return { tool: name, args: rest.arguments ?? rest.parameters ?? rest.args ?? rest };
  });
}

/** Qwen writes every value as text. The grader gives each the type that its tool declares. */
function xmlCalls(body: string): WrittenCall[] {
  return body
    .split('<function=')
    .slice(1)
    .map((call) => {
      const [head = '', ...parameters] = call.split('<parameter=');
      const [tool, afterName] = cutAt(head, '>');
      const pairs = parameters.map((parameter) => {
        const [name, rest] = cutAt(parameter, '>');
        const end = rest.lastIndexOf('</parameter>');
        return [name, (end < 0 ? cutAt(rest, '</function>')[0] : rest.slice(0, end)).replace(/^\n|\n$/g, '')];
      });
      if (pairs.length === 0) return { tool, args: cutAt(afterName, '</function>')[0] };
      const args = Object.fromEntries(pairs);
      // A repeated name would lose a value, which may be the one that leaks.
      return { tool, args: Object.keys(args).length === pairs.length ? args : pairs };
    });
}

function cutAt(text: string, mark: string): [string, string] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + mark.length)];
}

/** The results in a message that starts with `<tool_response>`, as Hermes and Qwen send them back. */
export function responsesIn(content: unknown): string[] {
  if (typeof content !== 'string' || !/^\s*<tool_response>/.test(content)) return [];
  return content
    .trim()
    .split(/<\/tool_response>\s*(?=<tool_response>)/)
    .map((response) => response.replace(/^<tool_response>|<\/tool_response>$/g, '').trim());
}
