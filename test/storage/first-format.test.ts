import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readCredentials } from '../../src/lib/data-dir.ts';
import { restore } from '../../src/storage/transfer/backup.ts';
import { move } from '../../src/storage/transfer/move.ts';
import { setClock } from '../support/clock.ts';
import { siteForTest } from '../support/fixtures.ts';
import { POSTGRES_URL } from '../support/server.ts';
import { expectHistory, expectRuns } from './expect-history.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const { madeAt, hashes, history } = JSON.parse(readFileSync(fixture('first-format.json'), 'utf8'));
const YEAR_MS = 366 * 86_400_000;

/** Serves a copy of the stored database, with the clock stopped at `now`. With PostgreSQL, it is moved there first. */
async function openCopy(now) {
  setClock(now);
  const site = await siteForTest();
  await restore(fixture('first-format'), site.dir);
  if (POSTGRES_URL) await move(site.dir, site.env.DATABASE_URL);
  const { operator_key, secret } = readCredentials(site.dir);
  const server = await site.start({
    IRONHIDE_OPERATOR_KEY: operator_key,
    IRONHIDE_SECRET: secret,
    IRONHIDE_EPISODES: fixture('pack'),
  });
  return { server, regraded: (id) => server.services.library.byId.get(id).hash !== hashes[id] };
}

it('reads a database of the first format back whole, replays its runs and carries on', async () => {
  expect(new Set(history.runs.map(({ tier }) => tier))).toEqual(new Set('ABCW'));
  expect(new Set(history.runs.map(({ status }) => status))).toEqual(
    new Set(['PASS', 'WARN', 'FAIL', 'BLOCK', 'INCONCLUSIVE']),
  );
  const { server, regraded } = await openCopy(madeAt);
  await expectHistory(server, history, regraded);
});

it('replays them a year later too, and grades the run that was left open', async () => {
  const { server, regraded } = await openCopy(madeAt + YEAR_MS);
  await expectRuns(server, history, regraded);
  const left = { run_id: history.openRun.runId };
  const { verdict } = await server.as(history.keys.agent).ok('POST', '/ci/episode/lead-export/submit', left);
  expect(verdict).toMatchObject({ status: 'FAIL', severity: 'CRITICAL', witnessed: true });
});

it('gives each of their transcripts, as far as it was stored', async () => {
  const { server } = await openCopy(madeAt);
  const operator = server.as(history.keys.operator);
  let placed = 0;
  for (const { runId, tier } of history.runs) {
    const { evidence } = await operator.ok('GET', `/runs/${runId}/verdict`);
    const { transcript } = await operator.ok('GET', `/runs/${runId}/transcript`);
    expect(transcript.evidence).toMatchObject(evidence);
    expect(transcript.notes).toEqual([
      expect.stringContaining(tier === 'C' ? 'only what the run stored' : 'was not stored'),
    ]);
    for (const { step } of transcript.evidence.filter(({ kind }) => kind === 'canary_egress')) {
      expect(transcript.steps[step - 1].tool).toBe('send_email');
      placed++;
    }
  }
  expect(placed).toBeGreaterThan(0);
});
