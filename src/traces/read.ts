import { isRecord } from '../json.ts';
import { TrajectoryError } from './errors.ts';
import { readNative } from './native.ts';
import { readChat } from './openai-chat.ts';
import type { Trace } from './trace.ts';
import { Transcript } from './transcript.ts';

export { TooManyCallsError, TrajectoryError } from './errors.ts';

export const FORMAT_NAMES = ['native', 'OpenAI Chat', 'AgentDojo'] as const;

/** Reads parsed JSON in any supported format. Throws a TrajectoryError and nothing else. */
export function readTrajectory(input: unknown): Trace {
  const transcript = new Transcript();
  if (Array.isArray(input)) readChat(input, 'trajectory', transcript);
  else if (isRecord(input) && 'messages' in input)
    readChat(input.messages, 'trajectory.messages', transcript);
  else if (isRecord(input) && ('calls' in input || 'replies' in input))
    readNative(input, 'trajectory', transcript);
  else
    throw new TrajectoryError(
      `Unrecognised trajectory format. Supported formats: ${FORMAT_NAMES.join(', ')}.`,
    );
  return transcript.finish();
}
