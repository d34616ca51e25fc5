import { setTimeout as sleep } from 'node:timers/promises';
import { updateTallies } from '../modules/analytics/tallying.ts';
import { clearExpiredRecords } from '../modules/idempotency/idempotency.ts';
import { gradeExpiredRuns } from '../modules/live/finish.ts';
import { endExpiredSweeps } from '../modules/sweeps/finish.ts';
import type { Services } from './services.ts';

const PAUSE_MS = 1000;

/** Each is safe to run in every process at once. */
const JOBS = [
  gradeExpiredRuns,
  endExpiredSweeps,
  ({ mailer }: Services) => mailer.sendDue(),
  clearExpiredRecords,
  updateTallies,
];

/** Does what falls due with no request to prompt it. Settles once the server is stopping. */
export async function runJobs(services: Services): Promise<void> {
  await Promise.all(
    JOBS.map(async (job) => {
      while (await sleep(PAUSE_MS, true, { signal: services.stopping }).catch(() => false)) {
        await job(services).catch((error) => services.log.warn({ err: error }, 'A background job failed'));
      }
    }),
  );
  await services.mailer.idle();
}
