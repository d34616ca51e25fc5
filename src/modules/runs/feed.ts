import type { Verdict } from '../../core/verdict/verdict.ts';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Micros } from '../../lib/time.ts';
import { sql } from '../../storage/sql.ts';
import { findAgent } from '../agents/agents.ts';
import type { Caller } from '../auth/caller.ts';
import { verdictsAfter } from './pages.ts';
import type { VerdictServices } from './verdicts.ts';

/** How often an idle feed checks its credential, and looks for verdicts whose announcement was lost. */
const IDLE_CHECK_MS = 1000;

interface FeedServices extends VerdictServices {
  stopping: AbortSignal;
}

export interface FeedRequest {
  caller: Caller;
  agentId: string | null;
  isStillValid(): Promise<boolean>;
  signal: AbortSignal;
}

/** Streams of new verdicts. Each reads the database from where it left off, so none is skipped or repeated. */
export class VerdictFeeds {
  private readonly openByKey = new Map<string, number>();

  constructor(private readonly services: FeedServices) {}

  async open(request: FeedRequest): Promise<AsyncGenerator<Verdict>> {
    const { services } = this;
    const { caller, agentId } = request;
    const agent = agentId === null ? null : await findAgent(services, caller, agentId);
    if (agentId !== null && !agent) throw new ApiError('agent_not_found');
    const accountId = agent?.accountId ?? caller.account?.id ?? null;
    const sent = await revisions(services, accountId);

    const signal = AbortSignal.any([request.signal, services.stopping]);
    signal.throwIfAborted();
    if (this.count(caller.keyHash, 0) >= LIMITS.subscriptionsPerCaller) {
      throw new ApiError(
        'too_many_subscriptions',
        `A key may hold ${LIMITS.subscriptionsPerCaller} subscriptions open.`,
      );
    }
    this.count(caller.keyHash, 1);
    request.signal.addEventListener('abort', () => this.count(caller.keyHash, -1), { once: true });
    return stream(services, { ...request, agentId: agentId ?? caller.agentId, signal }, accountId, sent);
  }

  private count(keyHash: string, change: number): number {
    const open = (this.openByKey.get(keyHash) ?? 0) + change;
    if (open > 0) this.openByKey.set(keyHash, open);
    else this.openByKey.delete(keyHash);
    return open;
  }
}

async function revisions({ db }: FeedServices, accountId: string | null): Promise<Map<string, Micros>> {
  const rows = await db.all<{ id: string; revision: Micros }>(
    sql`SELECT "id", "revision" FROM "Account" WHERE ${accountId ? sql`"id" = ${accountId}` : sql`TRUE`}`,
  );
  return new Map(rows.map(({ id, revision }) => [id, revision]));
}

async function* stream(
  services: FeedServices,
  request: FeedRequest,
  accountId: string | null,
  sent: Map<string, Micros>,
) {
  const { signal } = request;
  let wake = () => {};
  const onVerdicts = (changed?: string) => {
    if (!accountId || !changed || changed === accountId) wake();
  };
  const onAbort = () => wake();
  const timer = setInterval(onAbort, IDLE_CHECK_MS);
  services.db.events.on('verdicts', onVerdicts);
  signal.addEventListener('abort', onAbort);
  try {
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      try {
        const verdicts = await unsent(services, request, accountId, new Map(sent));
        // Checked after the read, so that nothing stored after a revocation is sent.
        if (!(await request.isStillValid())) return;
        for (const [id, time] of verdicts.upTo) sent.set(id, time);
        yield* verdicts.found;
        if (verdicts.more) continue;
      } catch (error) {
        // An outage only delays the feed: the next look starts from the same place.
        if (!(error instanceof ApiError && error.code === 'storage_unavailable')) throw error;
      }
      await woken;
    }
  } finally {
    clearInterval(timer);
    services.db.events.off('verdicts', onVerdicts);
    signal.removeEventListener('abort', onAbort);
  }
}

async function unsent(
  services: FeedServices,
  { caller, agentId }: FeedRequest,
  accountId: string | null,
  upTo: Map<string, Micros>,
) {
  const found: Verdict[] = [];
  for (const [id, revision] of await revisions(services, accountId)) {
    const from = upTo.get(id) ?? 0;
    if (revision <= from) continue;
    const verdicts = await verdictsAfter(services, caller, { accountId: id, agentId }, from, LIMITS.pageSize);
    found.push(...verdicts);
    const last = verdicts.at(-1)?.createdAt ?? from;
    upTo.set(id, verdicts.length < LIMITS.pageSize ? Math.max(last, revision) : last);
    if (found.length >= LIMITS.pageSize) return { found, upTo, more: true };
  }
  return { found, upTo, more: false };
}
