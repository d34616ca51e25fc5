import { type Fields, isRecord } from '../../../lib/json.ts';
import { argumentsKey, readCall } from '../call.ts';
import { eachRecord, ROOT, recordAt } from '../errors.ts';
import type { Format, PartReader, RunReader } from '../format.ts';
import { noteStoredHistory } from '../history.ts';
import type { TraceBuilder } from '../recording/builder.ts';
import { refuseStrays } from '../strays.ts';
import { bothCases, field, fieldsOf } from './fields.ts';

const isState = (value: unknown) => fieldsOf(value).$schemaVersion !== undefined;

/** What a state holds besides these is the application's, or repeats them. */
const STATE_KEYS = new Set(
  bothCases([
    ...['originalInput', 'modelResponses', 'generatedItems', 'sessionItems', 'context', 'currentStep'],
    ...['lastModelResponse', 'lastProcessedResponse', 'toolUseTracker', 'currentTurnSessionInputItems'],
    ...[
      'completedToolInvocations',
      'completedToolInvocationEvidence',
      'pendingAgentToolRuns',
      'currentAgentSpan',
    ],
    ...[
      'toolInputGuardrailResults',
      'toolOutputGuardrailResults',
      'pendingSessionWrite',
      'pendingSessionHistoryTransaction',
      'pendingLegacyCompactionSessionItems',
      'pendingInput',
      'sandbox',
    ],
  ]),
);

/** The SDK wraps the item that a hosted tool made, and keeps the item itself in `providerData`. */
const readHostedCall: PartReader = (item, reading, path) => {
  const data = fieldsOf(item.providerData);
  const type = [data.type, item.name].find((name) => typeof name === 'string' && /_call$|^mcp_/.test(name));
  if (type === undefined || type === 'hosted_tool_call')
    reading.out.call(item.name, item.arguments ?? data, item.id);
  else reading.parts([{ ...item, providerData: undefined, ...data, type }], path);
};

/** An approval repeats the call that waits for it. */
function isRepeat(raw: Fields, trace: TraceBuilder): boolean {
  const known = trace.lastCallWith(field(raw, 'callId') ?? raw.id);
  if (!known) return false;
  return (
    raw.type !== 'function_call' ||
    (known.args !== null && argumentsKey(known) === argumentsKey(readCall(raw.name, raw.arguments, 0)))
  );
}

const readRunItem: PartReader = (item, reading, path) => {
  const raw = recordAt(field(item, 'rawItem'), `${path}.rawItem`);
  const { out } = reading;
  if (item.type === 'handoff_call_item') {
    if (reading.turn === 'closed') out.nextTurn();
    reading.turn = 'items';
    out.bookkeeping(raw.name, raw.arguments, field(raw, 'callId'));
  } else if (item.type !== 'tool_approval_item' || !isRepeat(raw, out.trace)) {
    reading.entry(raw, `${path}.rawItem`);
  }
};

/** A hand-off's filter can remove items, so the model's own responses are read as well. */
function readState(state: Fields, path: string, run: RunReader): void {
  refuseStrays(state, path, STATE_KEYS);
  const ids = {
    previousResponseId: field(state, 'previousResponseId'),
    conversationId: field(state, 'conversationId'),
  };
  noteStoredHistory(ids, run.trace);
  if (Object.keys(field(state, 'pendingAgentToolRuns') ?? {}).length > 0) {
    run.trace.addGap('an agent that runs as a tool has not finished');
  }
  const input = field(state, 'originalInput');
  if (typeof input === 'string') run.merging().out.prompt('user', input);
  else run.merging().entries(input, `${path}.originalInput`);

  const appendOnly = () => Object.assign(run.merging(), { isAppendOnly: true });
  const responses = appendOnly();
  eachRecord(field(state, 'modelResponses'), `${path}.modelResponses`, ({ output }, responsePath) => {
    responses.turn = 'closed';
    responses.entries(output, `${responsePath}.output`);
  });
  for (const key of ['generatedItems', 'sessionItems'])
    appendOnly().entries(field(state, key), `${path}.${key}`);
}

export const OPENAI_AGENTS: Format = {
  name: 'the OpenAI Agents SDK',
  send: 'the result of run, its state, or result.history',
  object: {
    marker: (input) => (isState(input) ? '$schemaVersion' : isState(input.state) && 'state'),
    keys: new Set(['state', ...STATE_KEYS]),
    read: (input, run) =>
      isState(input.state)
        ? readState(fieldsOf(input.state), `${ROOT}.state`, run)
        : readState(input, ROOT, run),
  },
  entry: { matches: (item) => isRecord(item.rawItem ?? item.raw_item), read: readRunItem },
  parts: {
    hosted_tool_call: readHostedCall,
    audio: ({ transcript }, { out, turn }) => {
      if (typeof transcript === 'string' && turn !== 'closed') out.say(transcript);
    },
  },
  results: ['function_call_result', 'computer_call_result'],
};
