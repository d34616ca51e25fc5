import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, listAt, printable, ROOT, stringAt, TrajectoryError } from '../errors.ts';
import type { Format, Reading, RunReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import { refuseStrays } from '../strays.ts';
import { fieldsOf } from './fields.ts';

const KEYS = new Set(['steps', 'agent', 'subagent_trajectories', 'final_metrics', 'extra']);
const STEP_KEYS = new Set(['message', 'tool_calls', 'observation', 'metrics', 'extra']);
const ROLES = new Map([
  ['agent', 'assistant'],
  ['user', 'user'],
  ['system', 'system'],
]);
const MOST_LEVELS = 20;

/** Reads a trajectory, with each embedded sub-agent at the step that refers to it. */
function readAtif(trajectory: Fields, path: string, reading: Reading, level: number): void {
  const { out } = reading;
  if (level > MOST_LEVELS) throw new TrajectoryError(`Sub-agents nest more than ${MOST_LEVELS} deep.`);
  refuseStrays(trajectory, path, KEYS);
  out.trace.addTools(fieldsOf(trajectory.agent).tool_definitions);
  if (trajectory.continued_trajectory_ref) out.gap('the run goes on in another file');

  const unread = new Set<() => void>();
  const byId = new Map<unknown, () => void>();
  eachRecord(trajectory.subagent_trajectories, `${path}.subagent_trajectories`, (embedded, at) => {
    const read = () => unread.delete(read) && readAtif(embedded, at, reading, level + 1);
    unread.add(read);
    if (embedded.trajectory_id) byId.set(embedded.trajectory_id, read);
  });
  eachRecord(listAt(trajectory.steps, `${path}.steps`), `${path}.steps`, (step, stepPath, index) => {
    if (index === 0 && typeof step.step_id === 'number' && step.step_id > 1)
      out.gap('its first steps are missing');
    for (const id of readStep(step, stepPath, reading)) {
      const read = byId.get(id);
      if (read) read();
      else out.gap("a sub-agent's steps are in another file");
    }
  });
  for (const read of unread) read();
}

/** Returns the ids of the sub-agents that the step ran. */
function readStep(step: Fields, path: string, reading: Reading): unknown[] {
  const { out } = reading;
  const source = stringAt(step.source, `${path}.source`);
  const role = ROLES.get(source);
  if (!role) throw new TrajectoryError(`${path} has the unknown source "${printable(source)}".`);
  refuseStrays(step, path, STEP_KEYS);
  // Steps are copied into the file that continues a run after a summary.
  if (step.is_copied_context) noteSummary(reading);
  reading.entry({ role, content: step.message }, path);
  const calls: number[] = [];
  eachRecord(step.tool_calls, `${path}.tool_calls`, (call) => {
    calls.push(out.call(call.function_name, call.arguments, call.tool_call_id));
  });
  const subagents: unknown[] = [];
  eachRecord(fieldsOf(step.observation).results, `${path}.observation.results`, (result, at, index) => {
    const { source_call_id: id, content: output, subagent_trajectory_ref: refs } = result;
    eachRecord(refs, `${at}.subagent_trajectory_ref`, (ref) => subagents.push(ref.trajectory_id));
    if (id) {
      const call = out.result({ id, output });
      if (Array.isArray(refs) && refs.length > 0) out.trace.markHarmless(call);
    } else if (calls.length > 0)
      out.trace.addResult(calls[Math.min(index, calls.length - 1)] as number, output);
    // With no call, the agent acted in some way that only its text shows.
    else if (role === 'assistant' && !refs) out.result({ output });
  });
  return subagents;
}

export const ATIF: Format = {
  name: 'ATIF',
  send: 'the whole trajectory file, with its sub-agents embedded',
  object: {
    marker: ({ schema_version: version, steps }) =>
      ((typeof version === 'string' && version.startsWith('ATIF')) ||
        (Array.isArray(steps) && isRecord(steps[0]) && steps[0].step_id !== undefined)) &&
      'steps',
    keys: KEYS,
    read: (input: Fields, run: RunReader) => readAtif(input, ROOT, run.appending(), 0),
  },
};
