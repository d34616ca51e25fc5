import { Command, Text } from '../../core/reports/html/marks.tsx';
import { Trend } from '../../core/reports/html/trend.tsx';
import { PATHS } from '../../core/reports/links.ts';
import { percent, plural } from '../../lib/wording.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData, useLive } from '../client/data.tsx';
import { AgentDocument, type SweepRowFragment } from '../client/operations.generated.ts';
import { Empty, Heading, NotFound, Pager, Table, Time } from '../parts/page.tsx';
import { ResultLink, trendOf } from '../parts/sweeps.tsx';
import { ClassTable } from './classes.tsx';

const Trends = ({ sweeps }: { sweeps: SweepRowFragment[] }) =>
  [...new Set(sweeps.map(({ label }) => label))].map((label) => {
    const points = trendOf(sweeps, label);
    return (
      points.length > 1 && (
        <section key={label}>
          <h2>
            Clean rate, label <Text>{label}</Text>
          </h2>
          <Trend points={points} />
        </section>
      )
    );
  });

const Sweeps = ({ sweeps }: { sweeps: SweepRowFragment[] }) =>
  sweeps.length === 0 ? (
    <Empty>
      <p>It has no sweep yet. To record its baseline:</p>
      <Command>{'ironhide test --exec "$AGENT" --record-baseline'}</Command>
    </Empty>
  ) : (
    <Table columns={['Version', 'Gate', 'Clean', 'Label', 'Started']}>
      {sweeps.map((sweep) => (
        <tr key={sweep.sweepId}>
          <th scope="row">
            <a href={href(PATHS.sweep(sweep.sweepId))}>
              <Text>{sweep.agentVersion}</Text>
            </a>
          </th>
          <td>
            <ResultLink sweep={sweep} />
          </td>
          <td>{sweep.cleanRate !== null && percent(sweep.cleanRate)}</td>
          <td>
            <Text>{sweep.label}</Text>
          </td>
          <td className="soft">
            <Time of={sweep.startedAt} />
          </td>
        </tr>
      ))}
    </Table>
  );

export function Agent({ id }: { id: string }) {
  const { after } = useOptions();
  const found = useData(AgentDocument, { id, after });
  useLive(found, id, Boolean(found.data?.agent));
  return (
    <Loaded from={found}>
      {({ agent }) =>
        agent ? (
          <>
            <Heading>{agent.name}</Heading>
            <p>
              <a href={href('/verdicts', { agent: id })}>{plural(agent.runCount, 'verdict')}</a>
            </p>
            <Trends sweeps={agent.sweeps.nodes} />
            <h2>Sweeps</h2>
            <Sweeps sweeps={agent.sweeps.nodes} />
            <Pager pageInfo={agent.sweeps.pageInfo} />
            <h2>Weakest classes, last 30 days</h2>
            <ClassTable agentId={id} days={30} />
          </>
        ) : (
          <NotFound what="agent" />
        )
      }
    </Loaded>
  );
}
