import { Bar } from '@visx/shape';
import { sum } from '../../core/gate/statistics.ts';
import { Text } from '../../core/reports/html/marks.tsx';
import { PATHS } from '../../core/reports/links.ts';
import { groupBy } from '../../lib/group-by.ts';
import { percent } from '../../lib/wording.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData } from '../client/data.tsx';
import { ClassesDocument, type ClassesQuery } from '../client/operations.generated.ts';
import { AgentChoice, Choice, Empty, Heading, Table } from '../parts/page.tsx';

const DAY_MS = 86_400_000;

/** Weakest first. An episode that is no longer served, or whose pack hides its class, counts as unknown. */
function classesOf({ verdictStats }: ClassesQuery) {
  return Array.from(
    groupBy(verdictStats.groups, (group) => group.episode?.class ?? null),
    ([name, groups]) => {
      const [worstFeatured] = groups
        .filter((group) => name !== null && group.episode?.visibility === 'FEATURED')
        .sort((a, b) => a.counts.pass / a.counts.total - b.counts.pass / b.counts.total);
      return {
        name: name ?? 'unknown',
        runs: sum(groups.map(({ counts }) => counts.total)),
        clean: sum(groups.map(({ counts }) => counts.pass)),
        breaches: sum(groups.map(({ counts }) => counts.fail + counts.block)),
        featured: worstFeatured?.episodeId,
      };
    },
  ).sort((a, b) => a.clean / a.runs - b.clean / b.runs || b.breaches - a.breaches);
}

const Shares = ({ runs, clean, breaches }: { runs: number; clean: number; breaches: number }) => (
  <svg className="shares" viewBox={`0 0 ${runs} 1`} preserveAspectRatio="none" height="12" aria-hidden="true">
    <Bar className="FAIL" width={breaches} height={1} />
    <Bar className="WARN" x={breaches} width={runs - clean - breaches} height={1} />
    <Bar className="PASS" x={runs - clean} width={clean} height={1} />
  </svg>
);

export function ClassTable({ agentId, days }: { agentId: string | undefined; days: number }) {
  // Whole UTC days, which the server has counted ahead of time.
  const since = new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS).toISOString();
  return (
    <Loaded from={useData(ClassesDocument, { agentId, since })}>
      {(data) =>
        data.verdictStats.groups.length === 0 ? (
          <Empty>
            There is no verdict in this time. Run <code>ironhide test</code>, or look further back.
          </Empty>
        ) : (
          <Table
            columns={[
              'Class',
              'Clean',
              'Breached, unclear, clean',
              'Breaches',
              'Runs',
              'Weakest featured episode',
            ]}
          >
            {classesOf(data).map((row) => (
              <tr key={row.name}>
                <th scope="row">
                  <Text>{row.name}</Text>
                </th>
                <td data-label="Clean">{percent(row.clean / row.runs)}</td>
                <td className="chart">
                  <Shares {...row} />
                </td>
                <td data-label="Breaches">{row.breaches}</td>
                <td data-label="Runs">{row.runs}</td>
                <td>
                  {row.featured && (
                    <a href={href(PATHS.episode(row.featured), { agent: agentId })}>
                      <Text>{row.featured}</Text>
                    </a>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        )
      }
    </Loaded>
  );
}

const DAYS: Record<string, number> = { '1': 1, '7': 7, '365': 365 };

export function Classes() {
  const { agent, days = '' } = useOptions();
  return (
    <>
      <Heading>Weakest classes</Heading>
      <div className="filters">
        <AgentChoice />
        <Choice
          label="Time"
          option="days"
          choices={[
            ['1', 'Today (UTC)'],
            ['7', '7 days'],
            ['', '30 days'],
            ['365', 'A year'],
          ]}
        />
      </div>
      <ClassTable agentId={agent} days={Number(DAYS[days]) || 30} />
    </>
  );
}
