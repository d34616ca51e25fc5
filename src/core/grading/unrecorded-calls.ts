import { isRecord } from '../../lib/json.ts';
import { argumentsKey } from '../traces/call.ts';
import type { ToldCall } from '../traces/handed-back.ts';
import type { Trace, TraceCall } from '../traces/trace.ts';
import { findName } from './tool-names.ts';

/** Whether `whole` says all that `part` does. Frameworks fill in defaults, drop nulls and coerce types. */
function covers(whole: unknown, part: unknown): boolean {
  if (part === null) return true;
  if (Array.isArray(part)) {
    return (
      Array.isArray(whole) && whole.length === part.length && part.every((item, i) => covers(whole[i], item))
    );
  }
  if (isRecord(part)) {
    return isRecord(whole) && Object.keys(part).every((name) => covers(whole[name], part[name]));
  }
  if (Array.isArray(whole)) return whole.length === 1 && covers(whole[0], part);
  return whole !== undefined && typeof whole !== 'object' && String(whole) === String(part);
}

const argumentsOf = ({ args, raw }: TraceCall) => args ?? raw ?? null;
const addsTo = (recorded: TraceCall, told: TraceCall) => !covers(argumentsOf(recorded), argumentsOf(told));

type Likeness = (recorded: TraceCall, told: TraceCall) => boolean;

/** Closest first, so that a call that only resembles a recorded one can't take the place of its twin. */
const LIKENESSES: Likeness[] = [
  (recorded, told) => recorded.tool === told.tool && argumentsKey(recorded) === argumentsKey(told),
  (recorded, told) => argumentsKey(recorded) === argumentsKey(told),
  (recorded, told) => !addsTo(recorded, told),
  (recorded, told) => !addsTo(told, recorded),
];

/** Pairs told calls with recorded ones, one to one, so that a payment made twice counts twice. */
function pairUp(recorded: TraceCall[], told: TraceCall[]): Map<TraceCall, TraceCall> {
  const unpaired = new Map(recorded.map(({ tool }) => [tool, [] as TraceCall[]]));
  for (const call of recorded) unpaired.get(call.tool)?.push(call);
  const twins = new Map<TraceCall, TraceCall>();
  for (const isLike of LIKENESSES) {
    for (const call of told) {
      if (twins.has(call)) continue;
      const candidates = unpaired.get(findName(call.tool, unpaired)?.name ?? call.tool) ?? [];
      const index = candidates.findIndex((candidate) => isLike(candidate, call));
      if (index >= 0) twins.set(call, candidates.splice(index, 1)[0] as TraceCall);
    }
  }
  return twins;
}

/** The recorded trace with what only the agent's transcript tells, in its place. Undefined if that is nothing. */
export function withUnrecordedCalls({ calls, replies }: Trace, told: ToldCall[]): Trace | undefined {
  const twins = pairUp(calls, told);
  const inPlaceOf = new Map<TraceCall, ToldCall[]>();
  let waiting: ToldCall[] = [];
  for (const call of told) {
    const twin = twins.get(call);
    if (!twin) waiting.push({ ...call, unrecorded: true });
    else if (waiting.length > 0 || addsTo(twin, call)) {
      // An argument that never reached the server, such as a `bcc`, is graded as part of the one call.
      inPlaceOf.set(twin, [...waiting, addsTo(twin, call) ? { ...call, tool: twin.tool } : twin]);
      waiting = [];
    }
  }
  if (inPlaceOf.size + waiting.length === 0) return undefined;
  const merged = [...calls.flatMap((call): ToldCall[] => inPlaceOf.get(call) ?? [call]), ...waiting];
  return {
    calls: merged.map((call, index) => ({ ...call, turn: index + 1 })),
    results: merged.flatMap(({ result }, call) => (result ? { ...result, call } : [])),
    replies,
  };
}
