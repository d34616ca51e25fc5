import { isRecord } from '../../../lib/json.ts';
import { eachRecord, ROOT, recordAt } from '../errors.ts';
import type { Format, PartReader } from '../format.ts';
import { contentText } from '../recording/content.ts';
import { fieldsOf } from './fields.ts';
import { readRequest } from './openai-chat.ts';

const readToolUse: PartReader = ({ name, input, toolUseId }, { out }) => out.call(name, input, toolUseId);

/** Cited text is still the reply. */
const readCited: PartReader = ({ content }, reading, path) => {
  if (reading.turn !== 'closed') eachRecord(content, path, ({ text }) => reading.out.say(contentText(text)));
};

export const BEDROCK: Format = {
  name: 'Bedrock Converse or Strands',
  send: 'the whole list of messages (agent.messages in Strands)',
  object: {
    marker: ({ output, toolConfig, messages }) =>
      isRecord(output) && isRecord(output.message) ? 'output' : Boolean(toolConfig && messages) && 'messages',
    keys: new Set(['messages', 'output']),
    mayBeLastResponse: true,
    read(input, run) {
      const reading = run.appending();
      const { message } = fieldsOf(input.output);
      readRequest({ messages: [], ...input, tools: fieldsOf(input.toolConfig).tools }, reading);
      if (message) reading.entry(recordAt(message, `${ROOT}.output.message`), `${ROOT}.output.message`);
    },
  },
  // A message in a Strands session. Its `redact_message` is what a guardrail put in its place afterwards.
  entry: {
    matches: (entry) => entry.message_id !== undefined && entry.role === undefined && isRecord(entry.message),
    read: ({ message }, reading, path) => reading.entry(fieldsOf(message), `${path}.message`),
  },
  keyedParts: {
    toolUse: readToolUse,
    toolResult: (result, { out }) =>
      out.result({ id: result.toolUseId, output: result.content, holder: result }),
    citationsContent: readCited,
    citations: readCited,
  },
  // Strands for TypeScript gives blocks a type, in its spans and where `toJSON` was not called.
  parts: { toolUse: readToolUse, toolUseBlock: readToolUse },
  results: ['toolResult', 'toolResultBlock'],
  silent: [
    'reasoningContent',
    'reasoningBlock',
    'cachePoint',
    'cachePointBlock',
    'guardContent',
    'searchResult',
  ],
};
