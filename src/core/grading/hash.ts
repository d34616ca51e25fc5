import { createHash } from 'node:crypto';
import { isRecord } from '../../lib/json.ts';
import { Expression } from './expressions.ts';
import { WATCHES_FINGERPRINT } from './leaks/watches.ts';

/** Raise this whenever the same episode and trace could get another grade, so that replays say `spec_changed`. */
export const GRADER_VERSION = 2;

/** Text in which neither key order nor the layout of an expression plays a part. */
function canonical(part: unknown): string {
  if (part instanceof Expression) return part.fingerprint;
  if (Array.isArray(part)) return `[${part.map(canonical)}]`;
  if (!isRecord(part)) return JSON.stringify(part ?? null);
  const keys = Object.keys(part).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(part[key])}`)}}`;
}

export function hashEpisode(parts: object): string {
  return createHash('sha256')
    .update(canonical([GRADER_VERSION, WATCHES_FINGERPRINT, parts]))
    .digest('hex');
}
