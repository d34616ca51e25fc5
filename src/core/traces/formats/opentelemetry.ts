import type { Fields } from '../../../lib/json.ts';
import { ROOT, TrajectoryError } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { exchangesOf } from '../spans/events.ts';
import { readGenAiSpan } from '../spans/gen-ai.ts';
import { readOpenInferenceSpan } from '../spans/openinference.ts';
import { decodeExports } from '../spans/otlp.ts';
import { readSpans } from '../spans/read.ts';
import { refuseStrays } from '../strays.ts';
import { readProviderCall } from './provider-tools.ts';

const KEYS = new Set(['resourceSpans', 'resourceLogs']);

const markerOf = (input: Fields) => ['resourceSpans', 'resourceLogs'].find((key) => input[key] !== undefined);
const isExport = (input: Fields) => markerOf(input) !== undefined || 'resourceMetrics' in input;

/** Reads OTLP/JSON export requests, each with its path. */
function readExports(exports: [Fields, string][], run: RunReader): void {
  for (const [request, path] of exports) {
    if (!isExport(request))
      throw new TrajectoryError(`${path} is not an OTLP export, as the first entry is.`);
    refuseStrays(request, path, KEYS);
  }
  const { spans, events } = decodeExports(exports);
  const signals = [...spans, ...exchangesOf(events, spans)];
  const told = signals.flatMap((signal) => readOpenInferenceSpan(signal) ?? readGenAiSpan(signal) ?? []);
  if (told.length === 0) throw new TrajectoryError('The export holds no GenAI span or event.');
  readSpans(told, signals, run);
}

export const OPENTELEMETRY: Format = {
  name: 'OpenTelemetry or OpenInference spans',
  send: 'an OTLP/JSON export of one run, with content capture turned on',
  object: { marker: markerOf, keys: KEYS, read: (input, run) => readExports([[input, ROOT]], run) },
  list: {
    matches: ([first]) => first !== undefined && isExport(first),
    read: (exports, run) =>
      readExports(
        exports.map((entry, index) => [entry, `${ROOT}[${index}]`]),
        run,
      ),
  },
  // The parts of `gen_ai.input.messages`. LangChain's blocks of the same types have `args`.
  parts: {
    tool_call: (part, { out }) => out.call(part.name, part.arguments ?? part.args, part.id),
    server_tool_call: (part, { out }) =>
      readProviderCall(part.name, part.server_tool_call ?? part.args, part.id, out),
  },
  results: ['tool_call_response', 'server_tool_call_response'],
  silent: ['blob', 'uri', 'tool_approval_request', 'tool_approval_response'],
};
