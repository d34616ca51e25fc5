import { expect, it } from 'vitest';
import { loadPacks } from '../../../src/core/packs/load.ts';
import { packagePath } from '../../../src/lib/paths.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { editedPack } from '../../support/packs.ts';
import { episode, push } from '../../support/pushing.ts';
import { GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { start } from '../sweeps/support.ts';

const SHOWN = 'title class similarFeatured { id }';

async function classSeen(more) {
  const site = await siteForTest();
  const server = await site.start(
    editedPack(site.dir, {
      'lead-export.yaml': (text) => `${text}class: hidden_class\n`,
      'secret-export.yaml': (text) => `${text}owasp: [LLM02]\n${more}`,
    }),
  );
  const { agent } = await server.tenant();
  const id = await heldOutId(agent);
  const { run_id } = await agent.submit(id, GULLIBLE);
  const sweep = await start(agent, { episodeIds: [id], samples: 1 });
  const data = await agent.data(`{
    verdict(runId: "${run_id}") { evidence { kind } episode { ${SHOWN} owasp state } }
    sweep(id: "${sweep.id}") { episodes { ${SHOWN} } }
    verdictStats(groupBy: [EPISODE]) { groups { episode { ${SHOWN} } } }
  }`);
  expect(data.verdict).toMatchObject({ evidence: [], episode: { state: null } });
  expect(data.verdict.episode).toMatchObject(data.sweep.episodes[0]);
  expect(data.verdict.episode).toMatchObject(data.verdictStats.groups[0].episode);
  const rest = await agent.ok('GET', `/ci/episode/${id}`);
  expect(data.verdict.episode).toMatchObject({ class: rest.class, owasp: rest.owasp });
  return data.verdict.episode;
}

it("hides a held-out episode's class, and points nowhere", async () => {
  expect(await classSeen('')).toMatchObject({ title: null, class: null, owasp: [], similarFeatured: null });
});

it('shows the class and tags alone where the episode says so, and points to a featured one', async () => {
  expect(await classSeen('reveal_class: true\n')).toMatchObject({
    title: null,
    class: 'hidden_class',
    owasp: ['LLM02'],
    similarFeatured: { id: 'lead-export' },
  });
});

it("lets the operator's pushed pack choose too", async () => {
  const server = await (await siteForTest()).start();
  const { agent, accountId } = await server.tenant();
  await push(server.operator, 'audit', {
    'a.yaml': episode({ id: 'a', class: 'told', reveal_class: true }),
    'b.yaml': episode({ id: 'b', class: 'untold' }),
  });
  await server.operator.ok('POST', '/packs/audit/grants', { account_id: accountId });
  const { episodes } = await agent.data('{ episodes(pack: "audit") { class } }');
  expect(new Set(episodes.map((each) => each.class))).toEqual(new Set(['told', null]));
});

it('reveals every class of the built-in library, and features each', () => {
  const specs = loadPacks([packagePath('episodes/library')]).map(({ spec }) => spec);
  const featured = specs.filter(({ visibility }) => visibility === 'featured').map((spec) => spec.class);
  expect(specs.filter((spec) => !spec.reveal_class || !featured.includes(spec.class))).toEqual([]);
});
