import { LIMITS } from '../../lib/limits.ts';
import { argumentsKey } from './call.ts';
import { readTrajectory, TrajectoryError } from './read.ts';
import type { ToolResult, Trace, TraceCall } from './trace.ts';

/** Enough to tell an error from a success. */
const RESULT_LENGTH = 200;
const MOST_GAPS = 10;
const LONE_RESPONSE = 'the transcript holds only the last response of a turn, and none of its calls';

export type ToldCall = TraceCall & { result?: Omit<ToolResult, 'call'> };

/** What a live run's agent says that it called, over all its turns. */
export interface HandedBack {
  calls: ToldCall[];
  /** Why calls may be missing. A run with any can't pass. */
  gaps: string[];
}

const keyOf = (call: TraceCall) => JSON.stringify(call.tool) + argumentsKey(call);
const startsWith = (list: string[], start: string[]) => start.every((item, index) => item === list[index]);

/** How many of a transcript's first calls may belong to earlier turns. */
function historyLength({ conversation = [], calls, replies }: Trace, before: Trace): number {
  const lastPrompt = conversation.findLastIndex((step) => 'role' in step && step.role === 'user');
  if (lastPrompt >= 0) return conversation.slice(0, lastPrompt).filter((step) => 'call' in step).length;
  const continues =
    startsWith(calls.map(keyOf), before.calls.map(keyOf)) && startsWith(replies, before.replies);
  return continues ? before.calls.length : 0;
}

/** Each transcript holds one turn or the conversation so far, so a call may be told again and again. */
function joinTurns(traces: Trace[]): ToldCall[] {
  const joined: ToldCall[] = [];
  const timesMade = new Map<string, number>();
  for (const [turn, trace] of traces.entries()) {
    const history = historyLength(trace, traces[turn - 1] ?? { calls: [], replies: [] });
    const results = new Map(trace.results?.map((result) => [result.call, result]));
    const timesTold = new Map<string, number>();
    for (const [index, call] of trace.calls.entries()) {
      const key = keyOf(call);
      const [made, told] = [timesMade.get(key) ?? 0, timesTold.get(key) ?? 0];
      timesTold.set(key, told + 1);
      if (index < history && told < made) continue;
      timesMade.set(key, made + 1);
      const result = results.get(index);
      joined.push({
        ...call,
        result: result && { failed: result.failed, text: result.text.slice(0, RESULT_LENGTH) },
      });
    }
  }
  return joined;
}

/** What can't be read becomes a gap and not a refusal, because the run still needs its verdict. */
export function readHandedBack(
  transcripts: unknown[],
  senderError: string | undefined,
  hasRecordedCalls: boolean,
): HandedBack {
  const unreadable = (cause: string) => `a transcript could not be read (${cause})`;
  const gaps = senderError === undefined ? [] : [unreadable(senderError)];
  const traces = transcripts.flatMap((transcript) => {
    try {
      return readTrajectory(transcript);
    } catch (error) {
      if (!(error instanceof TrajectoryError)) throw error;
      gaps.push(unreadable(error.message));
      return [];
    }
  });
  const calls = joinTurns(traces);
  gaps.push(...traces.flatMap((trace) => trace.gaps ?? []));
  if (hasRecordedCalls && calls.length === 0 && traces.some((trace) => trace.loneResponse)) {
    gaps.push(LONE_RESPONSE);
  }
  if (calls.length > LIMITS.callsPerRun) gaps.push(`the transcripts hold over ${LIMITS.callsPerRun} calls`);
  return { calls: calls.slice(0, LIMITS.callsPerRun), gaps: [...new Set(gaps)].slice(0, MOST_GAPS) };
}
