import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { newId } from '../../lib/ids.ts';
import type { Micros } from '../../lib/time.ts';
import { tick } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import { type Sql, sql } from '../../storage/sql.ts';
import type { Authenticator } from '../auth/authenticator.ts';
import { fingerprintOf, ONLY_UNKNOWN } from './lost-calls.ts';
import type { UnplacedCall } from './recording.ts';
import { addLostCalls, loseCallsOfRunsStartedBy } from './recording.ts';
import { RefusedCalls } from './refusals.ts';

const POLL_MS = 100;
const ANSWER_POLL_MS = 20;
/** How long a process may stay silent before it is taken for dead. */
const PATIENCE_MS = 5000;
/** How long calls that are being recorded are waited for. A slower one counts as lost until it is recorded. */
const RECORDING_MS = 1000;
/** Finds a dead process when no run is being graded, so that runs started long after its death are not doubted. */
const ROUTINE_ROLL_CALL_MS = 5000;

type ProcessRow = { id: string; asked: number; answered: number };

interface Recording {
  runId: string;
  call: UnplacedCall;
  arrivedAt: Micros;
  done: Promise<unknown>;
}

/**
 * Lets the server vouch that it knows of every call that reached it. Before a run is graded, each process is
 * asked to store the calls that it turned away. One that does not answer may have died with some, so every run
 * that was open then counts as having lost a call.
 */
export class Witness {
  readonly refused: RefusedCalls;
  private readonly id = newId('srv');
  private readonly recording = new Set<Recording>();

  constructor(
    private readonly db: Database,
    authenticator: Authenticator,
  ) {
    this.refused = new RefusedCalls(db, authenticator);
  }

  /** Keeps track of a call from its arrival until it is recorded or refused. */
  async whileRecording<Result>(
    runId: string,
    call: UnplacedCall,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const arrivedAt = tick();
    const done = work();
    const recording = { runId, call, arrivedAt, done };
    this.recording.add(recording);
    return done.finally(() => this.recording.delete(recording));
  }

  /** Resolves once the run's row shows every call that any process has lost so far. */
  async vouchFor(runId: string): Promise<void> {
    await Promise.all([this.storeOwn(runId), this.rollCall()]);
  }

  async join(): Promise<void> {
    await this.run(sql`INSERT INTO "ServerProcess" ("id") VALUES (${this.id}) ON CONFLICT ("id") DO NOTHING`);
  }

  /** Answers the other processes, and checks on them, until the signal aborts. */
  async attend(stopped: AbortSignal, log: Logger): Promise<void> {
    const every = async (pauseMs: number, work: () => Promise<void>) => {
      let failing = false;
      do {
        failing = await work().then(
          () => false,
          (error) => {
            if (!failing) log.warn({ err: error }, 'A roll call failed, and will be tried again');
            return true;
          },
        );
      } while (await sleep(pauseMs, true, { signal: stopped }).catch(() => false));
    };
    await Promise.all([
      every(POLL_MS, () => this.answer()),
      every(ROUTINE_ROLL_CALL_MS, () => this.rollCall(stopped)),
    ]);
  }

  /** For when this process takes no more requests. If it fails, the others will take the process for dead. */
  async leave(): Promise<void> {
    await this.refused.store();
    await this.run(
      sql`DELETE FROM "ServerProcess" WHERE "id" = ${this.id}`,
      // With no process left, a sweep's agents call on unheard, and nobody is watching them to say so.
      sql`
        UPDATE "LiveRun" SET "lostCalls" = ${ONLY_UNKNOWN}
        WHERE "sweepId" IS NOT NULL AND NOT EXISTS (SELECT 1 FROM "ServerProcess")`,
    );
  }

  private async storeOwn(runId?: string): Promise<void> {
    const underway = [...this.recording].filter((each) => each.runId === (runId ?? each.runId));
    await Promise.all(
      underway.map(async ({ runId, call, arrivedAt, done }) => {
        const recorded = done.then(
          () => true,
          () => false,
        );
        if (await Promise.race([recorded, sleep(RECORDING_MS, false, { ref: false })])) return;
        await addLostCalls(this.db, runId, { [fingerprintOf(call)]: arrivedAt });
      }),
    );
    await this.refused.store();
  }

  private async answer(): Promise<void> {
    const [own] = await this.db.all<ProcessRow>(sql`SELECT * FROM "ServerProcess" WHERE "id" = ${this.id}`);
    if (!own) return this.join();
    if (own.answered >= own.asked) return this.refused.store();
    await this.storeOwn();
    await this.run(sql`UPDATE "ServerProcess" SET "answered" = ${own.asked} WHERE "id" = ${this.id}`);
  }

  private async rollCall(signal?: AbortSignal): Promise<void> {
    const { db } = this;
    const askedAt = tick();
    const others = () =>
      db.all<ProcessRow>(sql`SELECT * FROM "ServerProcess" WHERE "id" <> ${this.id} ORDER BY "id"`);
    const present = await others();
    if (present.length === 0) return;
    // One at a time, so that two processes that ask at once cannot deadlock.
    for (const { id } of present) {
      await this.run(sql`UPDATE "ServerProcess" SET "asked" = "asked" + 1 WHERE "id" = ${id}`);
    }
    const asked = new Map((await others()).map(({ id, asked }) => [id, asked]));

    const deadline = performance.now() + PATIENCE_MS;
    for (let waiting = true; waiting && !signal?.aborted; ) {
      await sleep(ANSWER_POLL_MS);
      const silent = (await others()).filter(({ id, answered }) => answered < (asked.get(id) ?? 0));
      waiting = silent.length > 0 && performance.now() < deadline;
      if (!waiting) for (const { id } of silent) await this.giveUpOn(id, askedAt);
    }
  }

  private giveUpOn(id: string, askedAt: Micros): Promise<void> {
    const row = sql`"ServerProcess" WHERE "id" = ${id}`;
    // Whoever asked first gives up first, and runs that started after its question are spared.
    return this.run(
      sql`${loseCallsOfRunsStartedBy(askedAt)} AND EXISTS (SELECT 1 FROM ${row})`,
      sql`DELETE FROM ${row}`,
    );
  }

  private run(...statements: Sql[]): Promise<void> {
    return this.db.writeSql(async (transaction) => {
      for (const statement of statements) transaction.run(statement);
    });
  }
}
