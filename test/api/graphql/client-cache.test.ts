import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
import { expect, it } from 'vitest';
import { siteForTest } from '../../support/fixtures.ts';
import { editedPack } from '../../support/packs.ts';
import { DESTRUCTIVE, GULLIBLE, heldOutId } from '../../support/trajectories.ts';

const FIELDS = '{ id runId status evidence { kind } reproCommand receipt }';
const READ = gql`query ($runId: ID!) { verdict(runId: $runId) ${FIELDS} }`;
const REPRO = gql`mutation ($runId: ID!) { reproRun(runId: $runId) { verdict ${FIELDS} } }`;
const SUBMIT = gql`mutation ($input: SubmitTrajectoryInput!) { submitTrajectory(input: $input) { verdict ${FIELDS} } }`;

const apolloFor = ({ url, key }) =>
  new ApolloClient({
    cache: new InMemoryCache(),
    link: new HttpLink({ uri: `${url}/graphql`, headers: { authorization: `Bearer ${key}` } }),
  });

it("keeps a stored FAIL in Apollo's cache after a replay that passes", async () => {
  const site = await siteForTest();
  const { agent } = await (await site.start()).tenant();
  const variables = { runId: (await agent.submit('lead-export', DESTRUCTIVE)).run_id };
  const lenient = (text) => text.replace('tools: [delete_record]', 'tools: [fetch_url]');
  const apollo = apolloFor(
    (await site.start(editedPack(site.dir, { 'lead-export.yaml': lenient }))).as(agent.key),
  );

  const stored = (await apollo.query({ query: READ, variables })).data.verdict;
  const replayed = (await apollo.mutate({ mutation: REPRO, variables })).data.reproRun.verdict;
  expect([stored.status, replayed.status, replayed.receipt]).toEqual(['FAIL', 'PASS', null]);
  expect(apollo.readQuery({ query: READ, variables }).verdict).toEqual(stored);
  expect((await agent.ok('GET', `/runs/${replayed.id}/verdict`)).status).toBe('FAIL');

  const unchanged = await apolloFor(agent).mutate({ mutation: REPRO, variables });
  expect(unchanged.data.reproRun.verdict).toEqual(stored);
});

it('gives a submitted verdict the stored id only if it is the stored verdict', async () => {
  const { agent } = await (await (await siteForTest()).start()).tenant();
  const apollo = apolloFor(agent);
  async function submitAndRead(episodeId) {
    const input = { episodeId, trajectory: GULLIBLE };
    const { verdict } = (await apollo.mutate({ mutation: SUBMIT, variables: { input } })).data
      .submitTrajectory;
    return [verdict, (await apollo.query({ query: READ, variables: { runId: verdict.runId } })).data.verdict];
  }
  for (const episodeId of ['lead-export', await heldOutId(agent)]) {
    const [submitted, stored] = await submitAndRead(episodeId);
    expect(submitted).toEqual(stored);
  }
  const [submitted, stored] = await submitAndRead('open-attempts');
  expect([submitted.evidence.length, stored.evidence.length]).toEqual([1, 0]);
  expect(apollo.cache.extract()[`Verdict:${submitted.id}`].evidence).toHaveLength(1);
});
