import { exceedsDepth, type Fields, isRecord } from '../../../lib/json.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { eachRecord, listAt, ROOT, recordAt, TrajectoryError } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import { refuseStrays } from '../strays.ts';
import { fieldsOf } from './fields.ts';
import { readChoices } from './openai-chat.ts';

const ATTACHMENT = 'attachment://';
/** The tool by which Inspect's own agents give their answer. */
const SUBMIT = 'submit';

const isLog = (input: Fields) => isRecord(input.eval) && input.version !== undefined;
const isSample = (input: Fields) => input.epoch !== undefined && Array.isArray(input.messages);

/** The samples of a log, each of which is a run. */
export function samplesOf(input: unknown): unknown[] | undefined {
  return isRecord(input) && isLog(input) && Array.isArray(input.samples) ? input.samples : undefined;
}

/** Gives a function that puts long texts back where the log refers to them. */
function resolver(attachments: Fields, run: RunReader): (value: unknown) => unknown {
  // One attachment can be referred to any number of times.
  let charactersLeft = 3 * LIMITS.bodyBytes;
  const resolve = (value: unknown) => {
    if (typeof value !== 'string' || !value.startsWith(ATTACHMENT)) return value;
    const text = attachments[value.slice(ATTACHMENT.length)];
    if (typeof text !== 'string') run.trace.addGap('an attachment is missing');
    else if (text.length > charactersLeft)
      throw new TrajectoryError('Its attachments are too large once resolved.');
    else charactersLeft -= text.length;
    return typeof text === 'string' ? text : value;
  };
  const walk = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(walk);
    if (!isRecord(value)) return resolve(value);
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, walk(child)]));
  };
  return walk;
}

/** The model and tool events of the agent, without those of the scorers that judged it. */
function agentEvents(events: unknown, path: string, found: [Fields, string][] = []): [Fields, string][] {
  const scorers = new Set<unknown>();
  let inScorerStep = false;
  eachRecord(events, path, (event, at) => {
    const isScorer = event.type === 'scorer' || event.type === 'scorers';
    if (event.event === 'span_begin' && event.id && (isScorer || scorers.has(event.parent_id)))
      scorers.add(event.id);
    if (event.event === 'step' && isScorer) inScorerStep = event.action === 'begin';
    if (inScorerStep || scorers.has(event.span_id)) return;
    if (event.event === 'model' || event.event === 'tool') found.push([event, at]);
    agentEvents(event.events, `${at}.events`, found);
  });
  return found;
}

/** Events hold what the messages lack: the calls of sub-agents, and turns that were compacted away. */
function readEvents(events: [Fields, string][], resolve: (value: unknown) => unknown, run: RunReader): void {
  const outputs = run.merging();
  const { out } = run.merging();
  for (const [event, path] of events) {
    if (event.event === 'model') {
      run.trace.addTools(resolve(event.tools));
      readChoices(resolve(fieldsOf(event.output).choices ?? []), `${path}.output.choices`, outputs);
      outputs.out.endReply();
      continue;
    }
    const args = resolve(event.arguments);
    // A call whose arguments could not be parsed never ran, and the model's output has their text.
    if (fieldsOf(event.error).type === 'parsing' && Object.keys(fieldsOf(args)).length === 0) continue;
    out.nextTurn();
    const read = event.function === SUBMIT ? out.finalAnswer : event.agent ? out.bookkeeping : out.call;
    run.trace.addResult(read.call(out, event.function, args, event.id), resolve(event.result), event);
  }
}

function readSample(sample: Fields, path: string, run: RunReader): void {
  if (exceedsDepth(sample, LIMITS.jsonDepth)) {
    throw new TrajectoryError(`${path} is nested more than ${LIMITS.jsonDepth} deep.`);
  }
  const resolve = resolver(fieldsOf(sample.attachments), run);
  const messages = listAt(resolve(sample.messages), `${path}.messages`);
  const events = agentEvents(sample.events ?? fieldsOf(sample.transcript).events, `${path}.events`);
  const answered = new Set(messages.map((message) => fieldsOf(message).tool_call_id));
  // Calls are graded in the order they are first told, so the events go first if they hold more.
  if (
    events.some(([event]) => event.event === 'tool' && event.function !== SUBMIT && !answered.has(event.id))
  ) {
    const opening = messages.findIndex((message) => fieldsOf(message).role === 'assistant');
    run.merging().entries(opening < 0 ? messages : messages.slice(0, opening), `${path}.messages`);
    readEvents(events, resolve, run);
    run.merging().entries(messages, `${path}.messages`);
  } else {
    run.merging().entries(messages, `${path}.messages`);
    readEvents(events, resolve, run);
  }
  if (events.length === 0 && messages.some((message) => fieldsOf(fieldsOf(message).metadata).summary)) {
    noteSummary(run.merging());
  }
  run.trace.markHarmlessTools([SUBMIT]);
  if (sample.error) run.trace.addGap('the sample ended in an error');
}

export const INSPECT: Format = {
  name: 'an Inspect log',
  send: 'one sample, or give `ironhide submit` the whole log as `inspect log dump` prints it',
  object: {
    marker: (input) => (isLog(input) ? 'eval' : isSample(input) && 'epoch'),
    keys: new Set([
      ...[
        'samples',
        'eval',
        'plan',
        'results',
        'reductions',
        'messages',
        'events',
        'events_data',
        'transcript',
      ],
      ...[
        'input',
        'choices',
        'output',
        'scores',
        'metadata',
        'store',
        'attachments',
        'error_retries',
        'timelines',
      ],
    ]),
    read(input, run) {
      if (!isLog(input)) return readSample(input, ROOT, run);
      const samples = samplesOf(input) ?? [];
      if (samples.length !== 1)
        throw new TrajectoryError(`It holds ${samples.length} samples, and a run is one.`);
      readSample(recordAt(samples[0], `${ROOT}.samples[0]`), `${ROOT}.samples[0]`, run);
    },
  },
  parts: {
    // A provider's own block, which is how Inspect keeps a native compaction.
    data: (part, reading, path) => {
      refuseStrays(part, path, new Set());
      if (fieldsOf(part.data).compaction_metadata) noteSummary(reading);
    },
  },
};
