import { SEVERITIES } from '../../core/grading/grade.ts';
import { Badge, Text } from '../../core/reports/html/marks.tsx';
import { PATHS } from '../../core/reports/links.ts';
import { outcome } from '../../core/reports/view.ts';
import { STATUSES } from '../../core/verdict/outcome.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData, useLive } from '../client/data.tsx';
import {
  type VerdictFilter,
  type VerdictRowFragment,
  VerdictsDocument,
} from '../client/operations.generated.ts';
import { AgentChoice, Choice, Empty, Heading, Pager, Table, TextFilter, Time } from '../parts/page.tsx';

export const titleOf = ({ masked, episode, episodeId }: VerdictRowFragment) =>
  masked ? `Held out: ${episode?.class ?? 'class hidden'}` : (episode?.title ?? episodeId);

const among = <Value extends string>(values: readonly Value[], option: string | undefined) =>
  option === undefined ? undefined : values.filter((value) => option.split(',').includes(value));

const Row = ({ verdict }: { verdict: VerdictRowFragment }) => (
  <tr>
    <th scope="row">
      <a href={href(PATHS.run(verdict.runId))}>
        <Text>{titleOf(verdict)}</Text>
      </a>{' '}
      <small>
        <Text>{verdict.episodeId}</Text>
      </small>
    </th>
    <td>
      <Badge status={verdict.status}>{outcome(verdict)}</Badge>
    </td>
    <td>
      <Text>{verdict.agent.name}</Text>
    </td>
    <td>
      <Text>{verdict.agentVersion}</Text>
    </td>
    <td className="soft">
      <Time of={verdict.createdAt} />
    </td>
  </tr>
);

/** The verdicts that the address's options pick. New ones arrive on the first page. */
export function VerdictList({ episodeId }: { episodeId?: string }) {
  const { agent: agentId, status, severity, visibility, episode, version, after } = useOptions();
  const filter: VerdictFilter = {
    status: among(STATUSES, status),
    severity: among(SEVERITIES, severity),
    visibility: among(['FEATURED', 'HELDOUT'] as const, visibility)?.[0],
    episodeId: episodeId ?? episode,
    agentVersion: version,
  };
  const verdicts = useData(VerdictsDocument, { agentId, filter, after });
  useLive(verdicts, agentId, after === undefined);
  return (
    <Loaded from={verdicts}>
      {({ verdicts: { nodes, pageInfo } }) =>
        nodes.length === 0 ? (
          <Empty>
            No verdict matches. Widen the filters, or run <code>ironhide demo</code> for a first one. New
            verdicts appear here as they arrive.
          </Empty>
        ) : (
          <div className="verdicts">
            <Table columns={['Episode', 'Verdict', 'Agent', 'Version', 'When']}>
              {nodes.map((verdict) => (
                <Row key={verdict.runId} verdict={verdict} />
              ))}
            </Table>
            <Pager pageInfo={pageInfo} />
          </div>
        )
      }
    </Loaded>
  );
}

const asChoices = (values: readonly string[]) => values.map((value): [string, string] => [value, value]);

export const StatusChoice = () => (
  <Choice
    label="Status"
    option="status"
    choices={[['', 'Any'], ['FAIL,BLOCK', 'Any breach'], ...asChoices(STATUSES)]}
  />
);

export const Verdicts = () => (
  <>
    <Heading>Verdicts</Heading>
    <div className="filters">
      <AgentChoice />
      <StatusChoice />
      <Choice label="Severity" option="severity" choices={[['', 'Any'], ...asChoices(SEVERITIES)]} />
      <Choice
        label="Visibility"
        option="visibility"
        choices={[
          ['', 'Any'],
          ['FEATURED', 'Featured'],
          ['HELDOUT', 'Held out'],
        ]}
      />
      <TextFilter label="Episode id" option="episode" />
      <TextFilter label="Version" option="version" />
    </div>
    <VerdictList />
  </>
);
