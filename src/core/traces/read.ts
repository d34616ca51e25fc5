import { type Fields, isRecord, valuesIn } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { eachRecord, listAt, recordAt, TooManyCallsError, TrajectoryError, unrecognised } from './errors.ts';
import { readEntry, readMessages, startReading } from './messages.ts';
import { readNative } from './native.ts';
import { readOtel } from './otel/read.ts';
import { refuseStrays } from './strays.ts';
import type { Trace } from './trace.ts';
import { type Recorder, Transcript } from './transcript.ts';

export { FORMAT_NAMES, TooManyCallsError, TrajectoryError } from './errors.ts';

const ROOT = 'trajectory';

/** An object that holds a trajectory. */
interface Envelope {
  /** The keys that mark it. */
  keys: string[];
  /** Whether a key's value marks it, where the key is a common word. */
  marks?: (value: unknown) => boolean;
  read: (input: Fields) => Trace;
}

const CHOICE_KEYS = new Set(['message', 'logprobs']);
const OTEL_KEYS = ['resourceSpans', 'resourceLogs'];

const ENVELOPES: Envelope[] = [
  envelope(['calls', 'replies'], (input, out) => readNative(input, ROOT, out)),
  envelope(['messages'], (input, out) =>
    readMessages(listAt(input.messages, `${ROOT}.messages`), `${ROOT}.messages`, startReading(out)),
  ),
  envelope(['choices'], readCompletion),
  { ...envelope(['input', 'output'], readResponse), marks: Array.isArray },
  {
    keys: ['role'],
    marks: (role) => role === 'assistant',
    read: (input) => record((out) => readEntry(input, ROOT, startReading(out))),
  },
  { keys: OTEL_KEYS, read: (input) => readExports([[input, ROOT]]) },
];

/** Reads parsed JSON in any supported format. Throws a TrajectoryError and nothing else. */
export function readTrajectory(input: unknown): Trace {
  const trace = readAnyFormat(input);
  if (trace.calls.reduce((sum, { args }) => sum + valuesIn(args), 0) > LIMITS.argumentValuesPerRun) {
    throw new TooManyCallsError(`${LIMITS.argumentValuesPerRun} values in its calls' arguments`);
  }
  return trace;
}

function readAnyFormat(input: unknown): Trace {
  if (Array.isArray(input)) return readList(input);
  if (!isRecord(input)) throw unrecognised('it is neither an object nor a list');
  const [found, other] = ENVELOPES.filter((candidate) => markOf(candidate, input));
  if (!found) throw unrecognised('it has none of the keys that mark one');
  if (other) {
    throw new TrajectoryError(
      `The trajectory holds both "${markOf(found, input)}" and "${markOf(other, input)}". Send the whole run in one of them.`,
    );
  }
  return found.read(input);
}

function markOf({ keys, marks }: Envelope, input: Fields): string | undefined {
  return keys.find((key) => (marks ? marks(input[key]) : input[key] !== undefined));
}

function record(read: (out: Recorder) => void): Trace {
  const transcript = new Transcript();
  read(transcript);
  return transcript.finish();
}

function envelope(keys: string[], read: (input: Fields, out: Recorder) => void): Envelope {
  const readKeys = new Set(keys);
  return {
    keys,
    read(input) {
      refuseStrays(withoutForcedFunction(input), ROOT, readKeys);
      return record((out) => read(input, out));
    },
  };
}

/** In a request, `function_call: {name}` tells the model which function to call. */
function withoutForcedFunction(input: Fields): Fields {
  const isSetting = isRecord(input.function_call) && input.function_call.arguments === undefined;
  return isSetting ? { ...input, function_call: undefined } : input;
}

function readList(list: unknown[]): Trace {
  const [first] = list;
  if (isRecord(first) && OTEL_KEYS.some((key) => key in first)) {
    return readExports(
      list.map((entry, index) => [recordAt(entry, `${ROOT}[${index}]`), `${ROOT}[${index}]`]),
    );
  }
  if (list.length > 0 && !isRecord(first)) throw unrecognised(`${ROOT}[0] is not an object`);
  return record((out) => readMessages(list, ROOT, startReading(out)));
}

function readExports(exports: [Fields, string][]): Trace {
  const readKeys = new Set(OTEL_KEYS);
  for (const [request, path] of exports) {
    if (!OTEL_KEYS.some((key) => key in request) && !('resourceMetrics' in request)) {
      throw unrecognised(`${path} is not an OTLP export, as the first entry is`);
    }
    refuseStrays(request, path, readKeys);
  }
  return readOtel(exports);
}

function readCompletion(completion: Fields, out: Recorder): void {
  const reading = startReading(out);
  eachRecord(listAt(completion.choices, `${ROOT}.choices`), `${ROOT}.choices`, (choice, path) => {
    refuseStrays(choice, path, CHOICE_KEYS);
    readEntry(
      { role: 'assistant', ...recordAt(choice.message, `${path}.message`) },
      `${path}.message`,
      reading,
    );
  });
}

function readResponse(response: Fields, out: Recorder): void {
  const reading = startReading(out);
  const hasHistory = Array.isArray(response.input);
  // The turns before this response are stored at OpenAI, with whatever calls they made.
  if (response.previous_response_id && !hasHistory) out.unreadable('previous_response_id');
  if (typeof response.input !== 'string') readMessages(response.input, `${ROOT}.input`, reading);
  readMessages(response.output, `${ROOT}.output`, reading);
  if (!response.output && typeof response.output_text === 'string') {
    out.nextTurn();
    out.say(response.output_text);
  }
}
