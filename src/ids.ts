import { hash, randomBytes, randomUUID } from 'node:crypto';

type IdPrefix = 'acct' | 'agt' | 'run' | 'evt' | 'swp';

/** Starts with the time, so that new rows land on the last page of an index. */
export function newId(prefix: IdPrefix): string {
  const random = randomUUID();
  return `${prefix}_${Date.now().toString(16).padStart(12, '0')}${random.slice(0, 8)}${random.slice(24)}`;
}

/** Anything else names no row, and may hold bytes that a database refuses. */
export const isId = (text: string) => /^[a-z]{3,4}_[0-9a-f]{32}$/.test(text);

export const newSecret = (prefix = '') => prefix + randomBytes(32).toString('hex');

export const sha256 = (text: string) => hash('sha256', text);
