import { isDeepStrictEqual } from 'node:util';
import { formatOfEntry } from '../../core/traces/conversation.ts';
import { samplesOf } from '../../core/traces/formats/inspect.ts';
import { formatOf } from '../../core/traces/read.ts';
import { type Fields, isRecord, parseJson } from '../../lib/json.ts';
import { CliError, messageOf } from '../cli-error.ts';

export type LinesMeaning = 'runs' | 'parts';

/** A JSON value, and where in the file it stands: empty for the whole file. */
export interface Entry {
  place: string;
  value: unknown;
}

/** What a line holds. A `response` is one model call, which may or may not be a whole run. */
type Kind = 'run' | 'response' | 'message' | 'call' | 'batch' | 'other';

const DESCRIPTIONS: Record<Kind, string> = {
  run: 'a whole run',
  response: 'a model response',
  message: 'a message',
  call: 'a native call',
  batch: 'an OTLP batch',
  other: 'in no known format',
};

const OPENERS = new Set<unknown>(['system', 'developer', 'user', 'human', 'request', 'constructor']);

const bad = (message: string) => new CliError(message, 'bad_input');

const ambiguous = (cause: string) =>
  bad(`${cause}. Add --lines parts if the file is one run, or --lines runs if each line is a run.`);

function kindOf(value: unknown): Kind {
  if (Array.isArray(value)) return 'run';
  if (!isRecord(value)) return 'other';
  const has = (...keys: string[]) => keys.some((key) => value[key] !== undefined);
  if (has('trajectory', 'observed_state', 'calls', 'replies', 'messages')) return 'run';
  if (has('resourceSpans', 'resourceLogs', 'resourceMetrics')) return 'batch';
  if (has('role', 'type') || formatOfEntry(value)) return 'message';
  const format = formatOf(value)?.object;
  if (format) return format.mayBeLastResponse && !has('contents', 'values') ? 'response' : 'run';
  return has('tool') ? 'call' : 'other';
}

function syntaxErrorIn(text: string): string {
  try {
    return JSON.parse(text);
  } catch (error) {
    return messageOf(error);
  }
}

/** The file as one JSON value or, failing that, as one for each line. */
export function parseEntries(text: string): Entry[] {
  if (text.trim() === '') throw bad('it is empty.');
  const whole = parseJson(text.trim());
  if (Array.isArray(whole) && whole.length > 0 && whole.every((item) => kindOf(item) === 'run')) {
    return whole.map((value, index) => ({ place: `entry ${index + 1}`, value }));
  }
  if (whole !== undefined) return [{ place: '', value: whole }];

  const entries: Entry[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === '') continue;
    const place = `line ${index + 1}`;
    const value = parseJson(line.trim());
    if (value === undefined) {
      const [what, broken] = entries.length > 0 ? [place, line] : ['it', text];
      throw bad(`${what} is not valid JSON (${syntaxErrorIn(broken)}).`);
    }
    entries.push({ place, value });
  }
  return entries;
}

const recordsAt = (record: Fields, key: string) =>
  Array.isArray(record[key]) ? record[key].filter(isRecord) : [];

/** The traces that a batch's GenAI spans and events belong to. */
function tracesOf({ value }: Entry): string[] {
  const under = (...keys: string[]) =>
    keys.reduce((records, key) => records.flatMap((record) => recordsAt(record, key)), [value as Fields]);
  const ids = [
    ...under('resourceSpans', 'scopeSpans', 'spans'),
    ...under('resourceLogs', 'scopeLogs', 'logRecords'),
  ]
    .filter((record) => record.traceId && /"((gen_)?ai|openinference)\./.test(JSON.stringify(record)))
    .map((record) => String(record.traceId).toLowerCase());
  return [...new Set(ids)];
}

function groupBatches(entries: Entry[], meaning?: LinesMeaning): Entry[] {
  const batches = entries.filter(
    ({ value }) => (value as Fields).resourceMetrics === undefined || Object.keys(value as Fields).length > 1,
  );
  const seen = batches.flatMap(tracesOf);
  const traces = new Set(seen).size;
  if (meaning === 'runs') {
    if (seen.length > traces)
      throw bad('a trace is spread over several lines, so a line is not a run. Give each run a file.');
    return batches;
  }
  if (!meaning && traces > 1) throw ambiguous(`its lines hold ${traces} traces`);
  return [{ place: '', value: batches.map(({ value }) => value) }];
}

function groupMessages(entries: Entry[], meaning?: LinesMeaning): Entry[] {
  if (meaning === 'runs') return entries;
  const opening = entries[0]?.value as Fields;
  const opener = opening.role ?? opening.kind ?? opening.type;
  const mayRepeat = meaning === 'parts' || !OPENERS.has(opener);
  const again = entries.slice(1).find(({ value }) => isDeepStrictEqual(value, opening));
  if (again && !mayRepeat) {
    throw bad(
      `${again.place} repeats the opening message, as a second run would. Give each run a file, or add --lines parts if this is one run.`,
    );
  }
  return [{ place: '', value: entries.map(({ value }) => value) }];
}

/** A log of requests holds one conversation again and again, a little longer each time. */
function refuseGrowingConversation(entries: Entry[]): void {
  let before: string | undefined;
  for (const { place, value } of entries) {
    const messages = isRecord(value) ? (value.messages ?? value.contents) : value;
    const json = Array.isArray(messages) ? JSON.stringify(messages) : undefined;
    if (before && json?.startsWith(`${before.slice(0, -1)},`)) {
      throw bad(
        `${place} continues the conversation before it. Submit only the last, whole one, or add --lines runs if each is a run.`,
      );
    }
    before = json;
  }
}

/** An evaluation's log holds a run for each sample. */
function splitSamples(entry: Entry): Entry[] {
  const samples = samplesOf(entry.value) ?? [];
  if (samples.length < 2) return [entry];
  return samples.map((value, index) => ({ place: `${entry.place} sample ${index + 1}`.trim(), value }));
}

/** The lines of a framework's log are of many kinds, and together they are one run. */
function groupLog(entries: Entry[], meaning?: LinesMeaning): Entry[] {
  const lines = entries.map(({ value }) => value);
  const starts = lines.filter(isRecord).flatMap((line) => {
    if (line.type === 'session_meta' && isRecord(line.payload))
      return line.payload.forked_from_id ? [] : [line.payload.id];
    return line.type === 'thread.started' || line.subtype === 'init'
      ? [line.thread_id ?? line.session_id]
      : [];
  });
  const sessions = new Set(starts).size;
  if (sessions > 1 && meaning !== 'parts') {
    throw bad(
      `it holds ${sessions} sessions. Give each run a file, or add --lines parts if this is one run.`,
    );
  }
  return [{ place: '', value: lines }];
}

/** A file's runs. Splitting one run, or joining two, can hide a breach, so what is unclear is refused. */
export function runsIn(text: string, meaning?: LinesMeaning): Entry[] {
  const entries = parseEntries(text).flatMap(splitSamples);
  const [first, second] = entries as [Entry, ...Entry[]];
  const kind = kindOf(first.value);
  if (!second && kind !== 'message' && kind !== 'call') return entries;
  const isLog = (kind === 'message' || kind === 'other') && formatOf(entries.map(({ value }) => value));
  if (isLog) return groupLog(entries, meaning);

  const odd = entries.find(({ value }) => kindOf(value) !== kind);
  if (odd && meaning === 'runs' && kind !== 'batch' && kindOf(odd.value) !== 'batch') return entries;
  if (odd) {
    throw bad(
      `${first.place} is ${DESCRIPTIONS[kind]}, but ${odd.place} is ${DESCRIPTIONS[kindOf(odd.value)]}. A file holds whole runs, or the parts of one.`,
    );
  }
  if (kind === 'batch') return groupBatches(entries, meaning);
  if (kind === 'message') return groupMessages(entries, meaning);
  if (kind === 'call' && meaning !== 'runs')
    return [{ place: '', value: { calls: entries.map(({ value }) => value) } }];
  if (meaning === 'parts') {
    throw bad(
      `${first.place} is ${DESCRIPTIONS[kind]}. With --lines parts, each line is a message, a call or an OTLP batch.`,
    );
  }
  if (kind === 'response' && !meaning) {
    throw bad(
      "each line is a model response, which may be one step of a run or the whole of one. Submit the run's messages, or add --lines runs if each line is a run.",
    );
  }
  if (!meaning) refuseGrowingConversation(entries);
  return entries;
}
