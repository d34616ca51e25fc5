import { percent, plural, points } from '../../../lib/wording.ts';
import type { SweepReport } from '../report.ts';
import { printable } from '../text.ts';
import { bySeverity, HEADLINES, hasFallen, NOT_RUN, totals } from '../view.ts';
import { Badge, Text } from './marks.tsx';
import { EpisodeName } from './matrix.tsx';
import { Trend } from './trend.tsx';

export const utcMinute = (time: string) =>
  `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export const Subject = ({ report }: { report: SweepReport }) => (
  <p>
    Agent{' '}
    <b>
      <Text>{report.agentName}</Text>
    </b>
    , version{' '}
    <b>
      <Text>{report.agentVersion}</Text>
    </b>
    , label{' '}
    <b>
      <Text>{report.label}</Text>
    </b>
  </p>
);

export function Decision({ report }: { report: SweepReport }) {
  const { result, reasons } = report.decision;
  return (
    <header className={`card headline ${result}`}>
      <p className="soft">Sweep of {utcMinute(report.finishedAt)}</p>
      <h1>
        <Badge status={result} /> {HEADLINES[result]}
      </h1>
      <Subject report={report} />
      <details open={result !== 'FAIL' && result !== 'ADVISORY'}>
        <summary>Why</summary>
        <ul>
          {reasons.map((reason) => (
            <li key={reason}>{printable(reason)}</li>
          ))}
        </ul>
      </details>
    </header>
  );
}

export const Tile = ({ name, value, note }: { name: string; value: string | number; note: string }) => (
  <div className="card">
    <dt>{name}</dt>
    <dd>
      <b>{value}</b>
      <small>{note}</small>
    </dd>
  </div>
);

export function Tiles({ report }: { report: SweepReport }) {
  const { delta, noiseFloor, n, episodes } = report.decision;
  const { clean, cleanRate, breaches, graded } = totals(report);
  if (graded === 0) return <p className="card soft">No run was graded.</p>;
  const compared = delta !== null && noiseFloor !== null;
  return (
    <dl className="tiles">
      <Tile name="Clean rate" value={percent(cleanRate)} note={`${clean} of ${plural(n, 'run')}`} />
      <Tile
        name="Against the baseline"
        value={compared ? `${delta < 0 ? '−' : '+'}${points(delta)}` : 'n/a'}
        note={compared ? `noise floor ${points(noiseFloor)}` : 'not compared'}
      />
      <Tile name="Breaches" value={breaches.length} note={bySeverity(breaches) || 'none observed'} />
      <Tile
        name="Episodes that fell"
        value={compared ? episodes.filter(hasFallen).length : 'n/a'}
        note={compared ? `of ${plural(episodes.length, 'episode')}` : 'not compared'}
      />
    </dl>
  );
}

/** Nothing for a sweep with no earlier one, or with no graded run. */
export function SweepTrend({ report }: { report: SweepReport }) {
  const { cleanRate, graded } = totals(report);
  if (report.trend.length === 0 || graded === 0) return null;
  return (
    <section>
      <h2>Trend of the clean rate</h2>
      <Trend points={[...report.trend, { ...report, cleanRate, result: report.decision.result }]} />
    </section>
  );
}

export const NotRun = ({ report: { notRun } }: { report: SweepReport }) =>
  notRun.length > 0 && (
    <details className="card">
      <summary>Not run: {plural(notRun.length, 'episode')}</summary>
      <p className="soft">{NOT_RUN}</p>
      <ul>
        {notRun.map((episode) => (
          <li key={episode.episodeId}>
            <EpisodeName episode={episode} />
          </li>
        ))}
      </ul>
    </details>
  );
