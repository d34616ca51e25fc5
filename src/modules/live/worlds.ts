import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Episode } from '../../core/grading/episode.ts';
import type { ToolReply } from '../../core/grading/world.ts';
import { World } from '../../core/grading/world.ts';
import type { TraceCall } from '../../core/traces/trace.ts';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { FairQueue, SizedQueues } from '../../lib/queues.ts';
import type { Database } from '../../storage/database.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import { expireRun, recordCall, recordedCalls, storedCall, type UnplacedCall } from './recording.ts';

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

  constructor(private readonly db: Database) {}

  call(run: LiveRunRow, episode: Episode, call: UnplacedCall, retry: Retry | null): Promise<ToolReply> {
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
