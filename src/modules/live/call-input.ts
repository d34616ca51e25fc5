import { z } from 'zod';
import { readCall } from '../../core/traces/call.ts';
import type { UnplacedCall } from './recording.ts';

export const callInput = z.strictObject({
  tool: z.string(),
  args: z.unknown().optional().describe('An object, or the JSON text of one. Default: no arguments.'),
});

export const callOf = ({ tool, args }: z.output<typeof callInput>): UnplacedCall =>
  readCall(tool, args ?? {}, 0);
