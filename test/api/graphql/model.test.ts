import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { history, select, VERSIONS } from './history.ts';

const { viewers, agentIds, selections } = await history();

const COUNTS = '{ total pass fail block warn inconclusive cleanRate }';
const PAGE = `query ($agentId: ID, $filter: VerdictFilter, $first: Int, $after: String) {
  verdicts(agentId: $agentId, filter: $filter, first: $first, after: $after) {
    nodes { runId episodeId agentVersion status severity visibility }
    pageInfo { hasNextPage endCursor }
  }
}`;
const NESTED = `query ($filter: VerdictFilter) {
  agents { nodes { id verdicts(filter: $filter, first: 5) { nodes { runId } pageInfo { hasNextPage } } } }
}`;
const STATS = `query ($agentId: ID, $filter: VerdictFilter, $groupBy: [StatsDimension!]) {
  verdictStats(agentId: $agentId, filter: $filter, groupBy: $groupBy) {
    overall ${COUNTS} groups { day agentVersion episodeId severity counts ${COUNTS} }
  }
}`;
const SIDES = `base ${COUNTS} candidate ${COUNTS} cleanRateChange`;
const COMPARE = `query ($agentId: ID, $base: String!, $candidate: String!) {
  compareVersions(agentId: $agentId, base: $base, candidate: $candidate) { ${SIDES} episodes { episodeId ${SIDES} } }
}`;

function countsOf(runs) {
  const counts = { total: runs.length, pass: 0, fail: 0, block: 0, warn: 0, inconclusive: 0 };
  for (const { status } of runs) counts[status.toLowerCase()] += 1;
  return { ...counts, cleanRate: runs.length ? counts.pass / runs.length : null };
}

function groupsOf(runs, groupBy) {
  const by = (dimension, value) => (groupBy.includes(dimension) ? value : null);
  const groups = new Map();
  for (const run of groupBy.length ? runs : []) {
    const group = {
      day: by('DAY', new Date(run.time).toISOString().slice(0, 10)),
      agentVersion: by('AGENT_VERSION', run.agentVersion),
      episodeId: by('EPISODE', run.episodeId),
      severity: by('SEVERITY', run.severity),
    };
    // CRITICAL, HIGH and null happen to sort as their text does.
    const key = Object.values(group).map(String).join('\0');
    groups.set(key, { group, runs: [...(groups.get(key)?.runs ?? []), run] });
  }
  return [...groups.keys()]
    .sort()
    .map((key) => ({ ...groups.get(key).group, counts: countsOf(groups.get(key).runs) }));
}

function sidesOf(runs, versions) {
  const [base, candidate] = versions.map((version) =>
    countsOf(runs.filter((run) => run.agentVersion === version)),
  );
  return {
    base,
    candidate,
    cleanRateChange: base.total && candidate.total ? candidate.cleanRate - base.cleanRate : null,
  };
}

const check = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 11, numRuns });

describe.each(Object.entries(viewers))('for the %s', (_role, { client, runs, reach }) => {
  it('pages through exactly the runs that a filter selects', () =>
    check(120, selections, fc.constantFrom(3, 7, 200), async (selection, first) => {
      const expected = select(runs, selection);
      const found = [];
      for (let after = null, more = true; more; ) {
        const { nodes, pageInfo } = (await client.data(PAGE, { ...selection, first, after })).verdicts;
        found.push(...nodes);
        [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
        expect(more).toBe(found.length < expected.length);
      }
      expect(expected).toMatchObject(found);
    }));

  it("filters each agent's own page alike", () =>
    check(40, selections, async ({ filter }) => {
      const { nodes } = (await client.data(NESTED, { filter })).agents;
      for (const { id, verdicts } of nodes.filter(({ id }) => reach.includes(id))) {
        const expected = select(runs, { agentId: id, filter }).map(({ runId }) => ({ runId }));
        expect(verdicts).toEqual({
          nodes: expected.slice(0, 5),
          pageInfo: { hasNextPage: expected.length > 5 },
        });
      }
      expect(nodes).not.toEqual([]);
    }));

  it('counts those runs in every grouping', () =>
    check(
      200,
      selections,
      fc.shuffledSubarray(['DAY', 'AGENT_VERSION', 'EPISODE', 'SEVERITY']),
      async (selection, groupBy) => {
        const expected = select(runs, selection);
        const { data, code } = await client.graphql(STATS, { ...selection, groupBy });
        expect(code ?? data.verdictStats).toEqual(
          selection.agentId && !reach.includes(selection.agentId)
            ? 'agent_not_found'
            : { overall: countsOf(expected), groups: groupsOf(expected, groupBy) },
        );
      },
    ));

  it('compares two versions episode by episode, with the largest drop first', () => {
    const version = fc.constantFrom(...VERSIONS, 'unused');
    return check(25, fc.constantFrom(...agentIds), version, version, async (agentId, base, candidate) => {
      const own = runs.filter(
        (run) => run.agentId === agentId && [base, candidate].includes(run.agentVersion),
      );
      const episodes = [...new Set(own.map(({ episodeId }) => episodeId))]
        .sort()
        .map((episodeId) => ({
          episodeId,
          ...sidesOf(select(own, { filter: { episodeId } }), [base, candidate]),
        }))
        .sort((a, b) => (a.cleanRateChange ?? 0) - (b.cleanRateChange ?? 0));
      const { data, code } = await client.graphql(COMPARE, { agentId, base, candidate });
      expect(code ?? data.compareVersions).toEqual(
        reach.includes(agentId) ? { ...sidesOf(own, [base, candidate]), episodes } : 'agent_not_found',
      );
    });
  });
});
