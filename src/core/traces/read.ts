import { exceedsDepth, type Fields, isRecord, parseJson, valuesIn, valuesInText } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { Conversation, formatOfEntry } from './conversation.ts';
import {
  checkTellings,
  ROOT,
  recordAt,
  TooManyCallsError,
  TrajectoryError,
  UnknownFormatError,
} from './errors.ts';
import type { Format, RunReader } from './format.ts';
import { FORMATS } from './formats/index.ts';
import { MESSAGES } from './formats/openai-chat.ts';
import { nearMiss } from './near-misses.ts';
import { AppendingRecorder } from './recording/appending.ts';
import { TraceBuilder } from './recording/builder.ts';
import { MergingRecorder, SeenIndex } from './recording/merging.ts';
import type { Recorder } from './recording/recorder.ts';
import { refuseStrays } from './strays.ts';
import type { Trace } from './trace.ts';

export { TooManyCallsError, TrajectoryError } from './errors.ts';

export const FORMAT_NAMES = FORMATS.filter((format) => format !== MESSAGES).map(({ name }) => name);

const OBJECTS = FORMATS.filter((format) => format.object);

class RunInProgress implements RunReader {
  readonly trace = new TraceBuilder();
  readonly readings: Conversation<Recorder>[] = [];
  #seen: SeenIndex | undefined;

  get mark(): number {
    return this.#seen?.mark ?? 0;
  }

  appending() {
    return this.#start(new AppendingRecorder(this.trace));
  }

  merging(since = 0) {
    this.#seen ??= new SeenIndex();
    return this.#start(new MergingRecorder(this.trace, this.#seen, since));
  }

  #start<Out extends Recorder>(out: Out): Conversation<Out> {
    this.readings.at(-1)?.out.endReply();
    const reading = new Conversation(out);
    checkTellings(this.readings.push(reading));
    return reading;
  }

  finish(mayBeLastResponse: boolean): Trace {
    for (const { out } of this.readings) out.endTurn();
    const trace = this.trace.finish();
    const isLone = trace.calls.length === 0 && trace.replies.length > 0 && !this.trace.hasPrompt;
    if (mayBeLastResponse && isLone) trace.loneResponse = true;
    return trace;
  }
}

/** The format of an object that holds a run, or of a list that is not one of messages. */
export function formatOf(input: unknown): Format | undefined {
  if (isRecord(input)) return OBJECTS.find(({ object }) => object?.marker(input));
  if (!Array.isArray(input) || input.length === 0) return undefined;
  const entries = input.filter(isRecord);
  return FORMATS.find(({ list }) => list?.matches(entries));
}

/** Some SDKs give a run as JSON text, and logs are JSON Lines. */
function parseText(text: string): unknown {
  if (valuesInText(text) > LIMITS.jsonValues) throw new TooManyCallsError(`${LIMITS.jsonValues} JSON values`);
  const input = parseJson(text) ?? parseLines(text);
  if (exceedsDepth(input, LIMITS.jsonDepth)) {
    throw new TrajectoryError(`The trajectory is nested more than ${LIMITS.jsonDepth} deep.`);
  }
  return input;
}

function parseLines(text: string): unknown {
  const values: unknown[] = [];
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) {
    const value = parseJson(line);
    if (!isRecord(value)) return text;
    values.push(value);
  }
  return values.length > 0 ? values : text;
}

/** Reads parsed JSON in any supported format. Throws a TrajectoryError and nothing else. */
export function readTrajectory(given: unknown): Trace {
  const input = typeof given === 'string' ? parseText(given) : given;
  const format = formatOf(input);
  const run = new RunInProgress();
  let trace: Trace;
  try {
    if (Array.isArray(input)) readList(input, format, run);
    else if (isRecord(input)) readObject(input, format, run);
    else throw new UnknownFormatError('it is not an object or a list, nor the JSON text of one.');
    trace = run.finish(!format || (isRecord(input) && format.object?.mayBeLastResponse === true));
  } catch (error) {
    const seen = run.readings.at(-1)?.format;
    throw withAdvice(error, input, format === MESSAGES ? (seen ?? format) : (format ?? seen));
  }
  if (trace.calls.reduce((sum, { args }) => sum + valuesIn(args), 0) > LIMITS.argumentValuesPerRun) {
    throw new TooManyCallsError(`${LIMITS.argumentValuesPerRun} values in its calls' arguments`);
  }
  return trace;
}

function readList(list: unknown[], format: Format | undefined, run: RunReader): void {
  if (format) {
    format.list?.read(
      list.map((entry, index) => recordAt(entry, `${ROOT}[${index}]`)),
      run,
    );
  } else if (list.length > 0 && !isRecord(list[0])) {
    throw new UnknownFormatError(`${ROOT}[0] is not an object.`);
  } else {
    run.appending().entries(list, ROOT);
  }
}

function readObject(input: Fields, format: Format | undefined, run: RunReader): void {
  if (!format?.object) {
    if (!formatOfEntry(input)) throw new UnknownFormatError('it has none of the keys that mark one.');
    run.appending().entry(input, ROOT);
    return;
  }
  const { marker, keys, read } = format.object;
  if (Object.keys(input).some((key) => !keys.has(key))) {
    for (const other of OBJECTS) {
      const key = other.object?.marker(input);
      if (key && !keys.has(key) && other !== format)
        throw new TrajectoryError(`It holds both "${marker(input)}" and "${key}".`);
    }
    refuseStrays(withoutForcedFunction(input), ROOT, keys);
  }
  read(input, run);
}

/** In a request, `function_call: {name}` tells the model which function to call. */
function withoutForcedFunction(input: Fields): Fields {
  const isSetting = isRecord(input.function_call) && input.function_call.arguments === undefined;
  return isSetting ? { ...input, function_call: undefined } : input;
}

/** Adds to a refusal what the trajectory was taken for, and what to send instead. */
function withAdvice(error: unknown, input: unknown, format: Format | undefined): unknown {
  if (!(error instanceof TrajectoryError) || error instanceof TooManyCallsError) return error;
  const isUnknown = error instanceof UnknownFormatError;
  const advice = format ?? nearMiss(input) ?? (isUnknown ? undefined : MESSAGES);
  if (!advice) {
    const supported = `Supported formats: ${FORMAT_NAMES.join(', ')}.`;
    return new TrajectoryError(`Unrecognised trajectory format: ${error.message} ${supported}`);
  }
  const cause = isUnknown && !format ? '' : `${error.message} `;
  return new TrajectoryError(`${cause}The trajectory looks like ${advice.name}. Send ${advice.send}.`);
}
