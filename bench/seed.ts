// Fills a store with a year of runs, graded by the real grader from the library's own examples.

import { grade } from '../src/core/grading/grader.ts';
import { judge } from '../src/core/verdict/judge.ts';
import { newId } from '../src/lib/ids.ts';
import { DAY, now } from '../src/lib/time.ts';
import { createAccount } from '../src/modules/accounts/accounts.ts';
import { registerAgent, verifyAgent } from '../src/modules/agents/registration.ts';
import { updateTallies } from '../src/modules/analytics/tallying.ts';
import { LedgerWrites } from '../src/modules/runs/ledger-writes.ts';
import { sql } from '../src/storage/sql.ts';
import { createStore, OPERATOR_KEY, serve } from '../test/support/server.ts';

const AGENTS = 200;
const RUNS_PER_COMMIT = 5000;
export const VERSIONS = 24;

/** The server's own defaults, but for the rate limit. */
export const SETTINGS = { IRONHIDE_EPISODES: '', IRONHIDE_GRAPHQL_JIT: '', IRONHIDE_RATE_LIMIT: 'off' };

function seededRandom(state: number) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function gradedExamples(library) {
  return [...library.byId.values()]
    .filter((episode) => episode.tier === 'C')
    .flatMap((episode) =>
      episode.spec.examples.map(({ calls = [], replies = [] }) => {
        const trace = {
          calls: calls.map(({ tool, args = {} }, index) => ({ tool, args, turn: index + 1 })),
          replies,
        };
        const judged = judge({ tier: 'C', blockOn: '' }, episode.visibility, grade(episode, { trace }));
        return { episode, ...judged, observation: JSON.stringify({ trace }) };
      }),
    );
}

async function createTenants(services) {
  const { caller: operator } = await services.authenticator.identify(`Bearer ${OPERATOR_KEY}`);
  const tenants = [];
  for (let index = 0; index < AGENTS; index++) {
    const { account, ownerKey } = await createAccount(services, operator, {
      name: `Team ${index}`,
      planId: 'unmetered',
    });
    const { agent, apiKey } = await registerAgent(services, operator, {
      name: 'agent',
      mode: 'ci',
      accountId: account.id,
    });
    await verifyAgent(services, operator, agent.id);
    tenants.push({
      accountId: account.id,
      aliasSalt: account.aliasSalt,
      agentId: agent.id,
      ownerKey,
      apiKey,
    });
  }
  return tenants;
}

/** Half the runs are of featured episodes, so that pages carry evidence. `skewed` gives the first agent half of all runs. */
export async function seedStore({ runs, embedded, skewed = false }) {
  const store = await createStore({ embedded });
  const env = { ...store.env, ...SETTINGS };
  const server = await serve(env);
  const { db, library } = server.services;
  const tenants = await createTenants(server.services);
  const examples = gradedExamples(library);
  const pools = ['featured', 'heldout'].map((kind) =>
    examples.filter(({ episode }) => episode.visibility === kind),
  );
  const random = seededRandom(runs);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const start = now() - 366 * DAY;

  for (let from = 0; from < runs; from += RUNS_PER_COMMIT) {
    const writes = new LedgerWrites();
    for (let index = from; index < Math.min(runs, from + RUNS_PER_COMMIT); index++) {
      const { accountId, agentId, aliasSalt } = skewed
        ? index % 2
          ? pick(tenants)
          : tenants[0]
        : tenants[index % AGENTS];
      const { episode, outcome, detail, observation } = pick(pick(pools));
      const id = newId('run');
      writes.traces.push({ runId: id, observation });
      writes.runs.push({
        id,
        accountId,
        agentId,
        agentVersion: `v${1 + Math.floor((index / runs) * VERSIONS)}`,
        episodeId: episode.id,
        episodeRef: library.refOf(aliasSalt, episode),
        tier: episode.tier,
        rewardVersion: episode.rewardVersion,
        specHash: episode.hash,
        blockOn: '',
        sweepId: null,
        outcome,
        detail,
        variant: 0,
        witnessed: false,
        incomplete: false,
        createdAt: start + Math.floor((index / runs) * 365 * DAY),
      });
    }
    await db.writeSql(async (transaction) => writes.apply(transaction));
  }
  await db.writeSql(async (transaction) => {
    transaction.run(
      sql`UPDATE "Account" SET "runsEver" = (SELECT COALESCE(SUM("runCount"), 0) FROM "Agent" WHERE "accountId" = "Account"."id")`,
    );
  });
  await updateTallies(server.services);
  await server.close();
  return { ...store, env, tenants };
}
