import { use } from 'react';
import { plural } from '../../../lib/wording.ts';
import type { EpisodeHeading } from '../report.ts';
import { printable } from '../text.ts';
import { baselineCount, bySeverity, type EpisodeView, hasFallen, outcome } from '../view.ts';
import { Badge, Legend, LinksContext, Mark, Text } from './marks.tsx';

export function EpisodeName({ episode }: { episode: EpisodeHeading }) {
  const { episodeId, title, tier, visibility } = episode;
  const facts = [episodeId, `Tier ${tier}`, title !== null && visibility === 'heldout' && 'held out'];
  return (
    <>
      <Text>{title ?? `Held out: ${episode.class ?? 'class hidden'}`}</Text>{' '}
      <small>{printable(facts.filter(Boolean).join(' · '))}</small>
    </>
  );
}

function Row({ episode, against }: { episode: EpisodeView; against: string }) {
  const links = use(LinksContext);
  const missing = Array.from({ length: episode.missingRuns }, (_, index) => episode.runs.length + index);
  return (
    <tr>
      <th scope="row">
        <EpisodeName episode={episode} />
      </th>
      <td className="marks">
        {episode.runs
          .toSorted((a, b) => a.variant - b.variant)
          .map((run) => (
            <a
              key={run.runId}
              href={links.run(run)}
              title={printable(`${outcome(run)}, sample ${run.variant}`)}
            >
              <Mark status={run.status} />
            </a>
          ))}
        {missing.map((sample) => (
          <Mark key={sample} status="MISSING" />
        ))}
      </td>
      <td data-label="Clean">{`${episode.clean}/${episode.total}`}</td>
      <td data-label={against}>{baselineCount(episode)}</td>
      <td>
        {episode.regressed ? (
          <Badge status="FAIL">regressed</Badge>
        ) : (
          hasFallen(episode) && <Badge status="WARN">fell</Badge>
        )}{' '}
        <small>{bySeverity(episode.breaches)}</small>
      </td>
    </tr>
  );
}

const Table = ({ episodes, against }: { episodes: EpisodeView[]; against: string }) => (
  <table className="matrix">
    <thead>
      <tr>
        {['Episode', 'Runs', 'Clean', against, 'Findings'].map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {episodes.map((episode) => (
        <Row key={episode.episodeId} episode={episode} against={against} />
      ))}
    </tbody>
  </table>
);

/** `against` names what the episodes' baseline counts are from. */
export function Matrix({ episodes, against = 'Baseline' }: { episodes: EpisodeView[]; against?: string }) {
  const flawed = episodes.filter(({ clean, total }) => clean < total);
  const clean = episodes.filter(({ clean, total }) => clean === total);
  return (
    <>
      <Legend statuses={['PASS', 'FAIL', 'BLOCK', 'WARN', 'INCONCLUSIVE', 'MISSING']} />
      {flawed.length > 0 && (
        <div className="card">
          <Table episodes={flawed} against={against} />
        </div>
      )}
      {clean.length > 0 && (
        <details className="card" open={flawed.length === 0}>
          <summary>Clean in every run: {plural(clean.length, 'episode')}</summary>
          <Table episodes={clean} against={against} />
        </details>
      )}
    </>
  );
}
