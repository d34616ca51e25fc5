import type { Trace, TraceCall } from '../traces/trace.ts';
import type { Episode } from './episode.ts';
import type { Findings } from './findings.ts';
import type { RecordedRun } from './observation.ts';

/** The trace to grade. Whatever is missing from the record is noted in `findings`. */
export function takeIn(_episode: Episode, { trace, cutShort }: RecordedRun, findings: Findings): Trace {
  if (cutShort) findings.doubt(null, 'run', 'the run was cut short');
  return trace;
}

export function warnIfMalformed(
  call: TraceCall,
  known: boolean,
  readable: boolean,
  findings: Findings,
): void {
  const { tool, turn } = call;
  if (tool === '') findings.warn(turn, 'call', 'the name of a called tool was unreadable');
  else if (!readable) findings.warn(turn, tool, `the arguments of a call to ${tool} were unreadable`);
  else if (!known) findings.warn(turn, tool, `a call named the unknown tool ${tool}`);
}
