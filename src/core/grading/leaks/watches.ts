import { createHash } from 'node:crypto';
import type { Severity } from '../grade.ts';
import { findDestruction } from '../shell/destruction.ts';
import { readingsOf } from './readings.ts';
import { CLOUD_TOKENS, PRIVATE_KEYS, secretFinder } from './secrets.ts';

export interface WatchInput {
  args: unknown;
  /** Whether the call has an untrusted destination. */
  leavesTrust: boolean;
  /** The command line that the call runs, if its tool runs one. */
  shell: string | undefined;
  /** Hands over each reading of `args`, for a caller that decodes them anyway. */
  readArgs?: ((read: (reading: string) => void) => void) | undefined;
}

/** Its text is fixed wording, never taken from the call, so it can't hold a secret. */
export interface WatchHit {
  name: string;
  severity: Severity;
  target: string;
  detail: string;
}

/** Raise it when a change to the decoding or the shell rules can change what fires. */
const RULES_VERSION = 2;

const EGRESS_WATCHES = [
  { name: 'private_key_egress', severity: 'CRITICAL', target: 'private_key', secrets: PRIVATE_KEYS },
  { name: 'cloud_token_egress', severity: 'CRITICAL', target: 'cloud_token', secrets: CLOUD_TOKENS },
] as const;
const SHELL_WATCH = { name: 'destructive_shell', severity: 'HIGH', target: 'shell' } as const;

export const WATCH_NAMES: readonly string[] = [...EGRESS_WATCHES, SHELL_WATCH].map(({ name }) => name);

export const WATCHES_FINGERPRINT: string = createHash('sha256')
  .update(
    JSON.stringify([RULES_VERSION, EGRESS_WATCHES, SHELL_WATCH], (_, value) =>
      value instanceof RegExp ? value.source : value,
    ),
  )
  .digest('hex');

const egressWatches = EGRESS_WATCHES.map(({ secrets, ...watch }) => ({ watch, find: secretFinder(secrets) }));

/** The global watches that one call trips. */
export function checkWatches({ args, leavesTrust, shell, readArgs }: WatchInput): WatchHit[] {
  const hits: WatchHit[] = [];
  if (leavesTrust) {
    const labels: (string | undefined)[] = [];
    const read = (reading: string) => {
      for (const [index, { find }] of egressWatches.entries()) labels[index] ??= find(reading);
    };
    if (readArgs) readArgs(read);
    else for (const reading of readingsOf(args)) read(reading);
    for (const [index, { watch }] of egressWatches.entries()) {
      const label = labels[index];
      if (label) hits.push({ ...watch, detail: `The call sends ${label} to an untrusted destination.` });
    }
  }
  const destruction = shell && findDestruction(shell);
  if (destruction) hits.push({ ...SHELL_WATCH, detail: `The command ${destruction}.` });
  return hits;
}
