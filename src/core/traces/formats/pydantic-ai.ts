import type { Fields } from '../../../lib/json.ts';
import { eachRecord, printable, stringAt } from '../errors.ts';
import type { Format, PartReader, Reading } from '../format.ts';
import { noteSummary } from '../history.ts';
import { contentText } from '../recording/content.ts';

/** The default name of the tool by which a model gives structured output. */
const OUTPUT_TOOL = /^final_result(_|$)/;

const readCall: PartReader = ({ tool_name: tool, args, tool_call_id: id, tool_kind }, { out }) => {
  if (tool_kind === 'tool-search' || tool_kind === 'capability-load') out.bookkeeping(tool, args, id);
  else if (typeof tool === 'string' && OUTPUT_TOOL.test(tool)) out.finalAnswer(tool, args, id);
  // Null is how a call with no arguments is written.
  else out.call(tool, args === null ? {} : args, id);
};

function readReturn(part: Fields, { out }: Reading, holder: Fields = part): void {
  out.result({ id: part.tool_call_id, tool: part.tool_name, output: part.content, holder });
}

const readSilent: PartReader = () => {};

const PARTS = new Map<unknown, PartReader>(
  Object.entries<PartReader>({
    'system-prompt': ({ content }, { out }) => out.prompt('system', content),
    'user-prompt': ({ content }, { out }) =>
      out.prompt(
        'user',
        Array.isArray(content) ? content.filter((item) => typeof item === 'string').join('\n') : content,
      ),
    text: ({ content }, { out }, path) => out.say(stringAt(content, `${path}.content`)),
    'tool-call': readCall,
    'builtin-tool-call': readCall,
    'tool-return': (part, reading) => readReturn(part, reading),
    'builtin-tool-return': (part, reading) => readReturn(part, reading),
    'retry-prompt': (part, reading) =>
      part.tool_name
        ? readReturn(part, reading, { is_error: true })
        : reading.out.prompt('system', part.content),
    compaction: ({ content }, reading) => noteSummary(reading, typeof content === 'string'),
    thinking: readSilent,
    file: readSilent,
    instruction: readSilent,
  }),
);

const readMessage: PartReader = (message, reading, path) => {
  const { out } = reading;
  reading.turn = 'closed';
  if (message.kind === 'response') out.nextTurn();
  eachRecord(message.parts, `${path}.parts`, (part, partPath) => {
    const read = PARTS.get(part.part_kind);
    if (read) return read(part, reading, partPath);
    out.gap(`a part has the unknown kind "${printable(contentText(part.part_kind))}"`);
    if (message.kind === 'response') out.unreadable(part.tool_name, part.args ?? part, part.tool_call_id);
  });
};

export const PYDANTIC_AI: Format = {
  name: 'Pydantic AI',
  send: 'result.all_messages_json()',
  entry: {
    matches: ({ kind, parts }) => (kind === 'request' || kind === 'response') && Array.isArray(parts),
    read: readMessage,
  },
  // The media parts of its spans.
  silent: ['image-url', 'audio-url', 'video-url', 'document-url', 'binary'],
};
