import { setTimeout as sleep } from 'node:timers/promises';
import { now } from '../lib/time.ts';
import { updateTallies } from '../modules/analytics/tallying.ts';
import { gradeLiveRun } from '../modules/live/finish.ts';
import type { LiveRunRow } from '../modules/runs/run.ts';
import { endSweep } from '../modules/sweeps/finish.ts';
import type { SweepRow } from '../modules/sweeps/sweep.ts';
import { sql } from '../storage/sql.ts';
import type { Services } from './services.ts';

const PAUSE_MS = 1000;

/** One item that fails does not hold up those behind it. */
async function forEach<Item>({ stopping }: Services, items: Item[], work: (item: Item) => Promise<unknown>) {
  const failures: unknown[] = [];
  for (const item of items) {
    if (!stopping.aborted) await work(item).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

async function gradeExpiredRuns(services: Services) {
  const expired = await services.db.all<LiveRunRow>(
    sql`SELECT * FROM "LiveRun" WHERE "expiresAt" <= ${now()} ORDER BY "expiresAt" LIMIT 500`,
  );
  await forEach(services, expired, (run) => gradeLiveRun(services, run, { cutShort: true }));
}

async function endExpiredSweeps(services: Services) {
  const expired = await services.db.all<SweepRow>(
    sql`SELECT * FROM "Sweep" WHERE "status" = 'open' AND "expiresAt" <= ${now()} ORDER BY "expiresAt" LIMIT 20`,
  );
  await forEach(services, expired, (sweep) => endSweep(services, sweep, null));
}

const sendDueMail = (services: Services) => services.mailer.sendDue(services);

async function clearExpiredIdempotencyRecords({ db }: Services) {
  const expired = sql`SELECT "keyHash" FROM "IdempotencyRecord" WHERE "expiresAt" <= ${now()} LIMIT 5000`;
  if ((await db.all(expired)).length === 0) return;
  // The time is checked again because another process may have just reused the key.
  await db.writeSql(async (transaction) =>
    transaction.run(
      sql`DELETE FROM "IdempotencyRecord" WHERE "keyHash" IN (${expired}) AND "expiresAt" <= ${now()}`,
    ),
  );
}

/** Each is safe to run in every process at once. */
const CHORES = [
  gradeExpiredRuns,
  endExpiredSweeps,
  sendDueMail,
  clearExpiredIdempotencyRecords,
  updateTallies,
];

/** Does what falls due with no request to prompt it. Settles once the server is stopping. */
export async function keepHouse(services: Services): Promise<void> {
  await Promise.all(
    CHORES.map(async (chore) => {
      while (await sleep(PAUSE_MS, true, { signal: services.stopping }).catch(() => false)) {
        await chore(services).catch((error) =>
          services.log.warn({ err: error }, 'A background chore failed'),
        );
      }
    }),
  );
  await services.mailer.idle();
}
