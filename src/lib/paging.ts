import { z } from 'zod';
import { invalidField } from './errors.ts';
import { isId } from './ids.ts';
import { LIMITS } from './limits.ts';
import type { Micros } from './time.ts';

/** Lists run newest first by this key. A cursor holds the key itself, so it outlives its row. */
export interface PageKey {
  createdAt: Micros | bigint;
  id: string;
}

export interface PageArgs {
  first?: number | null | undefined;
  after?: string | null | undefined;
}

export interface PageWindow {
  size: number;
  after: { createdAt: Micros; id: string } | null;
}

export interface Page<Node> {
  nodes: Node[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
}

export const pageSize = z.int().min(1).max(LIMITS.pageSize);

export const cursorOf = ({ createdAt, id }: PageKey) =>
  Buffer.from(`${createdAt}.${id}`).toString('base64url');

function readCursor(cursor: string) {
  const [time = '', id = ''] = Buffer.from(cursor, 'base64url').toString().split('.');
  if (!/^\d{1,16}$/.test(time) || !isId(id)) throw invalidField('after', 'is not a cursor from this server');
  return { createdAt: Number(time), id };
}

export function pageWindow({ first, after }: PageArgs): PageWindow {
  const size = first ?? LIMITS.defaultPageSize;
  if (!pageSize.safeParse(size).success) throw invalidField('first', `must be from 1 to ${LIMITS.pageSize}`);
  return { size, after: after == null ? null : readCursor(after) };
}

/** `rows` holds one more than the window's size when there is a next page. */
export function pageOf<Node>(rows: Node[], { size, after }: PageWindow): Page<Node> {
  return { nodes: rows.slice(0, size), hasNextPage: rows.length > size, hasPreviousPage: after !== null };
}

interface PageQuery {
  where: { OR?: ({ createdAt: { lt: Micros } } | { createdAt: Micros; id: { lt: string } })[] };
  orderBy: [{ createdAt: 'desc' }, { id: 'desc' }];
  take: number;
}

/** Pages a Prisma model by key. `find` adds its own scope to `query.where`. */
export async function findPage<Node>(args: PageArgs, find: (query: PageQuery) => Promise<Node[]>) {
  const window = pageWindow(args);
  const { after } = window;
  const rows = await find({
    where: after
      ? { OR: [{ createdAt: { lt: after.createdAt } }, { createdAt: after.createdAt, id: { lt: after.id } }] }
      : {},
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    take: window.size + 1,
  });
  return pageOf(rows, window);
}
