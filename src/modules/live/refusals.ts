import pLimit from 'p-limit';
import { isId, sha256 } from '../../lib/ids.ts';
import type { Micros } from '../../lib/time.ts';
import { tick } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import { type Authenticator, bearerOf } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import { claimedRunOf } from '../auth/tokens.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import { lookUpLiveRun } from '../runs/rows.ts';
import { callInput, callOf } from './call-input.ts';
import type { LostCalls } from './lost-calls.ts';
import { fingerprintOf, UNKNOWN_CALL, withLostCalls } from './lost-calls.ts';
import { addLostCalls, loseCallsOfRunsStartedBy } from './recording.ts';

const MOST_HELD_IN_AN_OUTAGE = 20_000;
const LONGEST_CREDENTIAL = 1024;

/** A tool call that a request carried, as far as it could be read. */
export interface SentCall {
  /** Undefined if the request does not say, or could not be read that far. */
  runId?: string | undefined;
  input?: unknown;
}

interface Refused {
  credential: string;
  runId: string | undefined;
  calls: LostCalls;
}

function fingerprintOfInput(input: unknown): string {
  const given = callInput.safeParse(input).data;
  return given ? fingerprintOf(callOf(given)) : UNKNOWN_CALL;
}

/**
 * Calls that this process turned away, on their way to their runs. They wait here because the cause is often
 * that the database is down. Whether the sender was the run's own agent is decided when they are stored.
 */
export class RefusedCalls {
  private waiting = new Map<string, Refused>();
  private readonly inTurn = pLimit(1);
  private failing = false;
  /** Set when an outage left no room for one, so that it may have been any run's. */
  private overflowedAt: Micros | null = null;

  constructor(
    private readonly db: Database,
    private readonly authenticator: Authenticator,
  ) {}

  add(authorization: string | undefined, { runId: named, input }: SentCall, arrivedAt: Micros): void {
    const credential = bearerOf(authorization);
    if (!credential || credential.length > LONGEST_CREDENTIAL) return;
    // A token's call belongs to the token's run, wherever it was sent.
    const runId = claimedRunOf(credential) ?? named;
    if (runId !== undefined && !isId(runId)) return;
    this.hold({ credential, runId, calls: { [fingerprintOfInput(input)]: arrivedAt } });
    // Not waited for: a later store tries again, and no run is graded before one succeeds.
    if (!this.failing && this.inTurn.pendingCount === 0) this.store().catch(() => {});
  }

  /** Resolves once every call that was added before now is stored with its run. */
  store(): Promise<void> {
    return this.inTurn(async () => {
      const [batch, overflowedAt] = [[...this.waiting.values()], this.overflowedAt];
      this.waiting = new Map();
      const results = await Promise.allSettled(batch.map((refused) => this.storeOne(refused)));
      const failure = results.find((result) => result.status === 'rejected');
      this.failing = failure !== undefined;
      for (const [index, refused] of batch.entries())
        if (results[index]?.status === 'rejected') this.hold(refused);
      if (failure) throw failure.reason;
      if (overflowedAt === null) return;
      await this.db.writeSql(async (transaction) => transaction.run(loseCallsOfRunsStartedBy(overflowedAt)));
      if (this.overflowedAt === overflowedAt) this.overflowedAt = null;
    });
  }

  private hold(refused: Refused): void {
    const key = `${refused.runId} ${refused.credential}`;
    const held = this.waiting.get(key);
    if (held) held.calls = JSON.parse(withLostCalls(JSON.stringify(held.calls), refused.calls));
    else if (this.failing && this.waiting.size >= MOST_HELD_IN_AN_OUTAGE) this.overflowedAt = tick();
    else this.waiting.set(key, refused);
  }

  private async storeOne({ credential, runId, calls }: Refused): Promise<void> {
    const identified = await this.authenticator.identify(`Bearer ${credential}`);
    const caller =
      identified && 'caller' in identified && !identified.caller.readOnly ? identified.caller : null;
    const hash = sha256(credential);
    const isOwn = (run: LiveRunRow) =>
      run.credentials.includes(hash) ||
      (identified !== null && 'runId' in identified) ||
      // With no run named, a key that reaches many agents answers only for the runs that it started.
      (caller !== null && mayReach(caller, run) && (runId !== undefined || caller.agentId !== null));
    const runs =
      runId === undefined ? await this.openRunsOf(caller, hash) : [await lookUpLiveRun(this.db, runId)];
    for (const run of runs) if (run && isOwn(run)) await addLostCalls(this.db, run.id, calls);
  }

  private openRunsOf(caller: Caller | null, hash: string): Promise<LiveRunRow[]> {
    return this.db.all<LiveRunRow>(
      sql`SELECT * FROM "LiveRun" WHERE "credentials" LIKE ${`%${hash}%`} OR "agentId" = ${caller?.agentId ?? ''}`,
    );
  }
}
