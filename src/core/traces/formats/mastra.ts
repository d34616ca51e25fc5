import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, ROOT } from '../errors.ts';
import type { Format, PartReader, RunReader } from '../format.ts';
import { fieldsOf } from './fields.ts';
import { asParts, readStep, STEP_KEYS } from './vercel-steps.ts';

const hasPayloads = (list: unknown) => Array.isArray(list) && isRecord(list[0]) && isRecord(list[0].payload);

const isResult = (result: Fields) =>
  Array.isArray(result.steps) &&
  (hasPayloads(result.toolCalls) || 'rememberedMessages' in result || 'tripwire' in result);

/** A result's `response` has its messages in these forms as well. */
const RESPONSE_KEYS = ['dbMessages', 'uiMessages'];

/** A stored message keeps an AI SDK UI message under `content`. The oldest repeat their parts' type. */
const readStored: PartReader = ({ content, type: _type, toolCallArgs: _args, ...message }, reading, path) => {
  if (!isRecord(content)) {
    reading.entry({ ...message, content }, path);
    return;
  }
  // The text under `content` is that of one of the parts.
  const hasText =
    Array.isArray(content.parts) && content.parts.some((part) => fieldsOf(part).type === 'text');
  const { metadata: _approvals, ...inner } = content;
  reading.entry({ ...message, ...inner, ...(hasText && { content: undefined }) }, `${path}.content`);
};

/** Which of these are filled, and whether a step repeats those before it, varies with the version. */
function readResult(result: Fields, run: RunReader): void {
  run.merging().entries(result.rememberedMessages, `${ROOT}.rememberedMessages`);
  run.merging().entries(result.messages, `${ROOT}.messages`);
  eachRecord(result.steps, `${ROOT}.steps`, (step, path) => {
    readStep(step, path, run.merging());
    run.merging().parts(asParts(step.toolCalls, `${path}.toolCalls`, 'tool-call'), `${path}.toolCalls`);
  });
  run.merging().entries(fieldsOf(result.response).messages, `${ROOT}.response.messages`);
  for (const key of RESPONSE_KEYS) run.merging().entries(result[key], `${ROOT}.${key}`);
  const listed = run.merging();
  listed.parts(asParts(result.toolCalls, `${ROOT}.toolCalls`, 'tool-call'), `${ROOT}.toolCalls`);
  listed.parts(asParts(result.toolResults, `${ROOT}.toolResults`, 'tool-result'), `${ROOT}.toolResults`);
  if (run.trace.replies.length === 0 && typeof result.text === 'string') listed.out.say(result.text);
}

export const MASTRA: Format = {
  name: 'Mastra',
  send: 'the result of agent.generate',
  object: {
    marker: (result) =>
      isResult(result) ? 'steps' : RESPONSE_KEYS.find((key) => Array.isArray(result[key])),
    keys: new Set([
      ...STEP_KEYS,
      ...RESPONSE_KEYS,
      'body',
      'steps',
      'messages',
      'rememberedMessages',
      'scoringData',
      'suspendPayload',
      'object',
    ]),
    read: readResult,
  },
  entry: {
    matches: ({ role, type, content }) =>
      role !== undefined &&
      (isRecord(content)
        ? typeof content.format === 'number' && Array.isArray(content.parts)
        : Array.isArray(content) && (type === 'tool-call' || type === 'tool-result')),
    read: readStored,
  },
};
