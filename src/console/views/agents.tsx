import { Command, Text } from '../../core/reports/html/marks.tsx';
import { Sparkline } from '../../core/reports/html/trend.tsx';
import { PATHS } from '../../core/reports/links.ts';
import { percent } from '../../lib/wording.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData, useLive } from '../client/data.tsx';
import { AgentsDocument, type AgentsQuery } from '../client/operations.generated.ts';
import { Empty, Heading, Pager, Table, Time } from '../parts/page.tsx';
import { ResultLink, trendOf } from '../parts/sweeps.tsx';

type Agent = AgentsQuery['agents']['nodes'][number];

const WORST_FIRST = ['FAIL', 'ADVISORY', 'UNAVAILABLE', 'PASS', 'BASELINE', undefined];

const lastDecided = ({ sweeps }: Agent) => sweeps.nodes.find(({ result }) => result !== null);
const rank = (agent: Agent) => WORST_FIRST.indexOf(lastDecided(agent)?.result ?? undefined);

function Row({ agent }: { agent: Agent }) {
  const [newest] = agent.sweeps.nodes;
  const last = lastDecided(agent);
  return (
    <tr>
      <th scope="row">
        <a href={href(PATHS.agent(agent.id))}>
          <Text>{agent.name}</Text>
        </a>
      </th>
      <td>
        {last && <ResultLink sweep={last} />} {newest !== last && newest && <ResultLink sweep={newest} />}
        {!newest && <span className="soft">No sweep yet</span>}
      </td>
      <td data-label={last && 'Clean'}>{last && percent(last.cleanRate ?? 0)}</td>
      <td className="chart">{last && <Sparkline points={trendOf(agent.sweeps.nodes, last.label)} />}</td>
      <td>
        {last && (
          <Text>{last.label === 'default' ? last.agentVersion : `${last.agentVersion} (${last.label})`}</Text>
        )}
      </td>
      <td className="soft">{last?.finishedAt && <Time of={last.finishedAt} />}</td>
      <td>
        <a href={href('/verdicts', { agent: agent.id })}>{agent.runCount} verdicts</a>
      </td>
    </tr>
  );
}

export function Agents() {
  const { after } = useOptions();
  const agents = useData(AgentsDocument, { after });
  useLive(agents, undefined);
  return (
    <>
      <Heading>Agents</Heading>
      <Loaded from={agents}>
        {({ agents: { nodes, pageInfo } }) =>
          nodes.length === 0 ? (
            <Empty>
              <p>There is no agent yet. To register one:</p>
              <Command>ironhide connect my-agent</Command>
            </Empty>
          ) : (
            <>
              <Table columns={['Agent', 'Latest gate', 'Clean', 'Trend', 'Version', 'When', 'Runs']}>
                {nodes
                  .toSorted((a, b) => rank(a) - rank(b))
                  .map((agent) => (
                    <Row key={agent.id} agent={agent} />
                  ))}
              </Table>
              <Pager pageInfo={pageInfo} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
