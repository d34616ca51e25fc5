import { isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { CallCarrier } from '../http/lost-calls.ts';

/** The call in a message, however ill-formed its parameters. Undefined if it is another kind of message. */
export function callIn(message: unknown): { tool: string; args: unknown } | undefined {
  if (!isRecord(message) || message.method !== 'tools/call') return undefined;
  const { name, arguments: args } = isRecord(message.params)
    ? message.params
    : { name: '', arguments: message.params };
  return { tool: typeof name === 'string' ? name : '', args };
}

export const MCP_CALLS: CallCarrier = {
  marker: 'tools/call',
  callsIn: (body) =>
    [body]
      .flat(LIMITS.jsonDepth)
      .flatMap((message) => callIn(message) ?? [])
      .map((input) => ({ input })),
};
