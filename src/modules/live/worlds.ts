import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { variantOf } from '../../core/grading/variants.ts';
import type { ToolReply } from '../../core/grading/world.ts';
import { World } from '../../core/grading/world.ts';
import { isPushed, type Playable, type PushedVersion } from '../../core/packs/stored.ts';
import type { TraceCall } from '../../core/traces/trace.ts';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { FairQueue, SizedQueues } from '../../lib/queues.ts';
import type { Database } from '../../storage/database.ts';
import { GradingOverrun, type GradingPool } from '../grading/grading-pool.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import {
  expireRun,
  recordCall,
  recordedCalls,
  storedCall,
  storedCalls,
  type UnplacedCall,
} from './recording.ts';

interface HeldWorld {
  world: World;
  /** How many of the run's calls the world has seen. */
  applied: number;
  inTurn: LimitFunction;
}

const EMPTY_WORLD_BYTES = 16 * 1024;

/**
 * Answers live calls. The recorded calls are the only truth: a world held here saves replaying them all,
 * and catches up on any that another process took.
 */
export class LiveWorlds {
  private readonly held = new LRUCache<string, HeldWorld>({ maxSize: 1.5 * LIMITS.bodyBytes });
  // A world in use is in memory whether or not the cache has room for it.
  private readonly queues = new SizedQueues(new FairQueue(16, 8), new FairQueue(1, 1));

  // These wait for a worker, so they must not take the places of the others.
  private readonly pushedQueue = new FairQueue(8, 1);

  constructor(
    private readonly db: Database,
    private readonly grading: GradingPool,
  ) {}

  call(run: LiveRunRow, played: Playable, call: UnplacedCall, retry: Retry | null): Promise<ToolReply> {
    if (isPushed(played)) return this.callInWorker(run, played, call, retry);
    const episode = variantOf(played, run.variant);
    const stored = storedCall(call);
    return this.queues.run(run.accountId, run.callBytes + stored.bytes, () => {
      const held = this.held.get(run.id) ?? { world: new World(episode), applied: 0, inTurn: pLimit(1) };
      this.keep(run.id, held, run.callBytes);
      return held.inTurn(async () => {
        const placed = (await recordCall(this.db, run.id, stored, retry)) ?? (await this.refuse(run.id));
        const last = { ...call, turn: placed.position };
        // A repeat is answered from the world as it was then, and changes nothing.
        if (placed.repeated) return this.answer(run.id, { world: new World(episode), applied: 0 }, last);
        const reply = await this.answer(run.id, held, last);
        this.keep(run.id, held, placed.callBytes);
        // Grading never evaluates `returns`, so it would not learn that the agent was denied an answer.
        if (held.world.budget.overrun) await expireRun(this.db, run.id);
        return reply;
      });
    });
  }

  forget(runId: string): void {
    this.held.delete(runId);
  }

  /** A pushed episode's world is never held here: a worker replays the run for each call. */
  private async callInWorker(
    run: LiveRunRow,
    episode: PushedVersion,
    call: UnplacedCall,
    retry: Retry | null,
  ) {
    const { position } =
      (await recordCall(this.db, run.id, storedCall(call), retry)) ?? (await this.refuse(run.id));
    return this.pushedQueue.run(run.accountId, async () => {
      const calls = await storedCalls(this.db, run.id, 0, position);
      if (calls.length !== position) throw new ApiError('run_closed');
      const stored = calls.map((row) => row.call);
      const { reply, overrun } = await this.grading.answer(episode, stored, run).catch(async (error) => {
        if (error instanceof GradingOverrun) await expireRun(this.db, run.id);
        throw error;
      });
      if (overrun) await expireRun(this.db, run.id);
      return reply;
    });
  }

  private async answer(runId: string, held: Omit<HeldWorld, 'inTurn'>, call: TraceCall): Promise<ToolReply> {
    const missed = await recordedCalls(this.db, runId, held.applied, call.turn - 1);
    if (held.applied + missed.length !== call.turn - 1) throw new ApiError('run_closed');
    for (const earlier of missed) held.world.call(earlier.call);
    held.applied = call.turn;
    return held.world.call(call);
  }

  private keep(runId: string, held: HeldWorld, callBytes: number): void {
    // The cache only measures a new value again.
    this.held.delete(runId);
    // A world that stores all it may counts as much as one with all the calls it may have.
    const stored = Math.ceil((held.world.budget.storedBytes / LIMITS.runStoredBytes) * LIMITS.bodyBytes);
    this.held.set(runId, held, { size: EMPTY_WORLD_BYTES + Math.max(callBytes, stored) });
  }

  /** A run that had no room for a call is ended, so that what it missed cannot end in PASS. */
  private async refuse(runId: string): Promise<never> {
    if (!(await expireRun(this.db, runId))) throw new ApiError('run_closed');
    const limit = `${LIMITS.callsPerRun} calls, with ${LIMITS.bodyBytes} bytes or ${LIMITS.argumentValuesPerRun} values of arguments`;
    throw new ApiError('payload_too_large', `A run holds at most ${limit}. This run is now cut short.`);
  }
}
