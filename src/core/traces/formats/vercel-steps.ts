import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, listAt, ROOT } from '../errors.ts';
import type { Format, Reading, RunReader } from '../format.ts';
import { noteStoredHistory } from '../history.ts';
import { refuseStrays } from '../strays.ts';
import { fieldsOf } from './fields.ts';

/** A result has the keys of its last step. Each of these repeats the content, or is the model's input. */
export const STEP_KEYS = new Set([
  ...['content', 'toolCalls', 'toolResults', 'request', 'response', 'providerMetadata'],
  ...['staticToolCalls', 'dynamicToolCalls', 'staticToolResults', 'dynamicToolResults'],
]);

function isStep(step: unknown): boolean {
  if (!isRecord(step) || step.role !== undefined || step.finishReason === undefined) return false;
  return Array.isArray(step.content) || Array.isArray(step.toolCalls);
}

/** A list of calls or results as content parts. Mastra keeps each one's fields under `payload`. */
export function asParts(list: unknown, path: string, type: string): Fields[] {
  const parts: Fields[] = [];
  eachRecord(list, path, (part) => parts.push({ ...(isRecord(part.payload) ? part.payload : part), type }));
  return parts;
}

/** Version 4 has no `content`. */
export function readStep(step: Fields, path: string, reading: Reading): void {
  const { out } = reading;
  const content = step.content ?? [
    { type: 'text', text: step.text ?? '' },
    ...asParts(step.toolCalls, `${path}.toolCalls`, 'tool-call'),
    ...asParts(step.toolResults, `${path}.toolResults`, 'tool-result'),
  ];
  reading.entry({ role: 'assistant', content }, path);
  out.endReply();
  out.trace.addTools(fieldsOf(fieldsOf(step.request).body).tools);
}

function readSteps(steps: unknown[], path: string, run: RunReader, earlier?: unknown): void {
  const first = fieldsOf(steps[0]);
  const request = fieldsOf(first.request);
  noteStoredHistory(fieldsOf(request.body), run.trace);
  if (typeof first.stepNumber === 'number' && first.stepNumber > 0)
    run.trace.addGap('its first steps are missing');
  run.merging().entries(request.messages, `${path}[0].request.messages`);
  run.merging().entries(earlier, `${ROOT}.initialResponseMessages`);
  const { mark } = run;
  const reading = run.merging(mark);
  reading.isAppendOnly = true;
  eachRecord(steps, path, (step, stepPath) => {
    refuseStrays(step, stepPath, STEP_KEYS);
    readStep(step, stepPath, reading);
  });
  const listed = run.merging(mark);
  eachRecord(steps, path, (step, stepPath) => {
    listed.parts(asParts(step.toolCalls, `${stepPath}.toolCalls`, 'tool-call'), `${stepPath}.toolCalls`);
  });
}

export const STEPS: Format['list'] = {
  matches: ([first]) => isStep(first),
  read: (steps, run) => readSteps(steps, ROOT, run),
};

export const RESULT: Format['object'] = {
  marker: ({ steps }) => Array.isArray(steps) && isStep(steps[0]) && 'steps',
  keys: new Set([
    ...STEP_KEYS,
    'steps',
    'initialResponseMessages',
    'responseMessages',
    'finalStep',
    'output',
    '_output',
  ]),
  read(result, run) {
    readSteps(listAt(result.steps, `${ROOT}.steps`), `${ROOT}.steps`, run, result.initialResponseMessages);
    run
      .merging()
      .entries(result.responseMessages ?? fieldsOf(result.response).messages, `${ROOT}.responseMessages`);
    run.merging().parts(asParts(result.toolCalls, `${ROOT}.toolCalls`, 'tool-call'), `${ROOT}.toolCalls`);
  },
};
