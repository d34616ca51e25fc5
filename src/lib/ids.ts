import { hash, randomBytes, randomUUID } from 'node:crypto';

type IdPrefix = 'acct' | 'agt' | 'run' | 'evt' | 'swp' | 'srv' | 'pck';

let latest = { time: 0, count: 0 };

/** In the order in which one process made them, which keeps ties in order and new rows on an index's last page. */
export function newId(prefix: IdPrefix): string {
  const time = Date.now();
  latest = { time, count: time === latest.time ? (latest.count + 1) % 0x1000 : 0 };
  const order = time.toString(16).padStart(12, '0') + latest.count.toString(16).padStart(3, '0');
  const random = randomUUID();
  return `${prefix}_${order}${random.slice(0, 5)}${random.slice(24)}`;
}

/** The same id whenever the parent and the part are the same. It sorts next to the parent. */
export const derivedId = (prefix: IdPrefix, parentId: string, part: string) =>
  `${prefix}_${parentId.slice(-32, -20)}${sha256(`${parentId} ${part}`).slice(0, 20)}`;

/** Anything else names no row, and may hold bytes that a database refuses. */
export const isId = (text: string) => /^[a-z]{3,4}_[0-9a-f]{32}$/.test(text);

/** For a filter: the id, or a value that matches no row. */
export const idOrNone = (text: string) => (isId(text) ? text : '');

export const newSecret = (prefix = '') => prefix + randomBytes(32).toString('hex');

export const sha256 = (text: string) => hash('sha256', text);
