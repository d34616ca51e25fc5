import { type Failure, failureOf } from '../../core/reports/failures.ts';
import { endingOf, headingOf, withExcerpt } from '../../core/reports/from-graphql.ts';
import { FailureItem, WhatToFix } from '../../core/reports/html/failures.tsx';
import { Badge, Text } from '../../core/reports/html/marks.tsx';
import { Matrix } from '../../core/reports/html/matrix.tsx';
import { Decision, NotRun, Subject, SweepTrend, Tiles, utcMinute } from '../../core/reports/html/sweep.tsx';
import { PATHS } from '../../core/reports/links.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { type EpisodeView, episodeViews, hasFallen, totals } from '../../core/reports/view.ts';
import { plural } from '../../lib/wording.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData, useLive } from '../client/data.tsx';
import {
  OtherSweepDocument,
  RunEvidenceDocument,
  SweepDocument,
  type SweepQuery,
} from '../client/operations.generated.ts';
import { Choice, Empty, NotFound, TabTitle } from '../parts/page.tsx';

function FailureWithCall({ failure: { episode, run } }: { failure: Failure }) {
  const rows = useData(RunEvidenceDocument, { runId: run.runId }).data?.verdict?.transcript?.evidence;
  return <FailureItem failure={failureOf(episode, withExcerpt(run, rows))} />;
}

const MatrixAgainst = ({ id, episodes }: { id: string; episodes: EpisodeView[] }) => (
  <Loaded from={useData(OtherSweepDocument, { id })}>
    {({ sweep }) => {
      if (!sweep) return <Empty>There is no such sweep to compare with. Choose another.</Empty>;
      const theirs = new Map(sweep.episodes.map((row) => [row.episodeId, row]));
      const compared = episodes.map((episode) => {
        const { clean = null, total = null } = theirs.get(episode.episodeId) ?? {};
        return { ...episode, baselineClean: clean, baselineTotal: total, change: null, regressed: false };
      });
      return (
        <>
          <p>
            {plural(compared.filter(hasFallen).length, 'episode')} fell since{' '}
            <a href={href(PATHS.sweep(id))}>
              <Text>{sweep.agentVersion}</Text>
            </a>
            . This is not the gate's comparison, and allows for no noise.
          </p>
          <Matrix
            episodes={compared.sort((a, b) => Number(hasFallen(b)) - Number(hasFallen(a)))}
            against="Other sweep"
          />
        </>
      );
    }}
  </Loaded>
);

function Found({ sweep }: { sweep: NonNullable<SweepQuery['sweep']> }) {
  const { against } = useOptions();
  const { agent, sweepId } = sweep;
  const report: SweepReport = {
    ...sweep,
    ...endingOf(sweep),
    agentName: agent.name,
    notRun: sweep.notRun.map(headingOf),
  };
  const episodes = episodeViews(report);
  const others = agent.sweeps.nodes
    .filter((other) => other.sweepId !== sweepId && other.result !== null)
    .map((other): [string, string] => [
      other.sweepId,
      `${other.agentVersion}, ${other.result}, ${utcMinute(other.startedAt)}`,
    ]);
  return (
    <>
      <TabTitle>{`${sweep.decision?.result ?? 'Running'}: ${agent.name} ${sweep.agentVersion}`}</TabTitle>
      <p className="soft">
        <a href={href(PATHS.agent(agent.id))}>
          All sweeps of <Text>{agent.name}</Text>
        </a>
      </p>
      {sweep.decision ? (
        <>
          <Decision report={report} />
          <Tiles report={report} />
        </>
      ) : (
        <header className="card headline RUNNING">
          <h1>
            <Badge status="RUNNING" /> {totals(report).graded} of {plural(sweep.plannedRuns, 'run')} graded
          </h1>
          <Subject report={report} />
        </header>
      )}
      <WhatToFix report={report} episodes={episodes} Item={FailureWithCall} />
      {sweep.decision && <SweepTrend report={report} />}
      <h2>Episodes</h2>
      <div className="filters">
        <Choice label="Compare with" option="against" choices={[['', 'Its baseline'], ...others]} />
      </div>
      {against ? (
        <MatrixAgainst key={against} id={against} episodes={episodes} />
      ) : (
        <Matrix episodes={episodes} />
      )}
      <NotRun report={report} />
    </>
  );
}

export function Sweep({ id }: { id: string }) {
  const found = useData(SweepDocument, { id });
  const sweep = found.data?.sweep;
  useLive(found, sweep?.agent.id, sweep?.decision === null);
  return (
    <Loaded from={found}>
      {({ sweep }) => (sweep ? <Found sweep={sweep} /> : <NotFound what="sweep" />)}
    </Loaded>
  );
}
