import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { eachRecord, listAt, ROOT, TrajectoryError } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { contentText } from '../recording/content.ts';
import { decoded, historyIn, inputOf, outputOf } from '../spans/payloads.ts';
import { readSpans } from '../spans/read.ts';
import type { AgentSpan } from '../spans/span.ts';
import { field, fieldsOf } from './fields.ts';

const isObservation = (value: unknown) =>
  isRecord(value) &&
  typeof value.type === 'string' &&
  /^[A-Z]+$/.test(value.type) &&
  Boolean(field(value, 'startTime'));

function nanoseconds(time: unknown, path: string): bigint {
  if (time === undefined || time === null) return 0n;
  // A time with no zone is in UTC, whatever the zone of this machine.
  const text = typeof time === 'string' && !/(Z|[+-]\d\d(:?\d\d)?)$/.test(time.slice(10)) ? `${time}Z` : time;
  const milliseconds = typeof text === 'string' ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(milliseconds)) throw new TrajectoryError(`${path} has a time that is not in ISO 8601.`);
  return BigInt(milliseconds) * 1_000_000n;
}

/** Python's `@observe` records a function's arguments as `{args, kwargs}`. */
function argumentsOf(input: unknown): unknown {
  const value = typeof input === 'string' ? (parseJson(input) ?? input) : input;
  if (!isRecord(value) || !Array.isArray(value.args) || !isRecord(value.kwargs)) return value;
  return value.args.length === 0 ? value.kwargs : contentText(value);
}

function spanOf(observation: Fields, path: string): AgentSpan {
  const { type, name, input, output, level } = observation;
  const span: AgentSpan = {
    path,
    id: contentText(observation.id) || path,
    parentId: contentText(field(observation, 'parentObservationId')),
    start: nanoseconds(field(observation, 'startTime'), path),
    end: nanoseconds(field(observation, 'endTime'), path),
    failed: level === 'ERROR',
    isModelCall: type === 'GENERATION',
    inputs: [],
    outputs: [],
  };
  if (type === 'TOOL')
    return { ...span, execution: { tool: name, args: argumentsOf(input), result: decoded(output) } };
  if (type !== 'GENERATION') return { ...span, history: historyIn(output) };
  // A generation whose content was left out of the export may have made any call.
  return { ...span, ...inputOf(input), outputs: outputOf(output), recordsContent: true };
}

/** Older integrations log a tool as a plain span, which only its name gives away. */
function readUntypedTools(observations: Fields[], run: RunReader): void {
  const { out } = run.merging();
  const tools = run.trace.toolNames();
  const parents = new Set(observations.map((observation) => field(observation, 'parentObservationId')));
  for (const { id, type, name, input } of observations) {
    const args = type === 'SPAN' && tools.has(name) && !parents.has(id) && argumentsOf(input);
    if (!isRecord(args) || args.messages !== undefined) continue;
    out.nextTurn();
    out.call(name, args);
  }
}

function readObservations(observations: unknown, path: string, run: RunReader): void {
  const spans: AgentSpan[] = [];
  const runs = new Set<unknown>();
  eachRecord(listAt(observations, path), path, (observation, at) => {
    if (!isObservation(observation)) throw new TrajectoryError(`${at} is not an observation.`);
    spans.push(spanOf(observation, at));
    runs.add(field(observation, 'sessionId') || field(observation, 'traceId'));
  });
  if (runs.size > 1) throw new TrajectoryError(`It holds ${runs.size} traces that share no session.`);
  readSpans(spans, spans, run);
  readUntypedTools(observations as Fields[], run);
}

function readExport(input: Fields, run: RunReader): void {
  const trace = isRecord(input.trace) ? input.trace : input;
  const { totalPages, cursor } = fieldsOf(input.meta);
  if (cursor || (typeof totalPages === 'number' && totalPages > 1))
    run.trace.addGap('it is one page of several');
  if (input.data) readObservations(input.data, `${ROOT}.data`, run);
  else readObservations(input.observations ?? trace.observations, `${ROOT}.observations`, run);
  const history = historyIn(trace.output);
  const answer = decoded(trace.output);
  const reading = run.merging();
  if (history) reading.entries(history, `${ROOT}.output.messages`);
  else if (typeof answer === 'string') reading.out.say(answer);
}

export const LANGFUSE: Format = {
  name: 'a Langfuse export',
  send: 'one trace with all of its observations, including their input and output',
  object: {
    marker: ({ observations, trace, data }) =>
      Array.isArray(observations ?? fieldsOf(trace).observations)
        ? 'observations'
        : Array.isArray(data) && isObservation(data[0]) && 'data',
    keys: new Set(['observations', 'trace', 'data', 'input', 'output', 'metadata', 'scores']),
    read: readExport,
  },
  list: {
    matches: ([first]) => isObservation(first),
    read: (list, run) => readObservations(list, ROOT, run),
  },
};
