import { type ComponentType, use } from 'react';
import { plural } from '../../../lib/wording.ts';
import { crashLine, type Failure, failuresOf, nextSteps } from '../failures.ts';
import type { SweepReport } from '../report.ts';
import type { EpisodeView } from '../view.ts';
import { Badge, Command, Lines, LinksContext, Text } from './marks.tsx';

const MOST_OPEN = 5;

export function FailureItem({ failure: { episode, run, summary, cause } }: { failure: Failure }) {
  const links = use(LinksContext);
  return (
    <li className={run.status}>
      <h3>
        <a href={links.run(run)}>
          <Text>{episode.title ?? ''}</Text>
        </a>
      </h3>
      <p>
        <Badge status={run.status}>{summary}</Badge>{' '}
        <small>
          <Text>{episode.episodeId}</Text>
        </small>
      </p>
      {run.excerpt && <Lines>{run.excerpt}</Lines>}
      <p>
        <Text>{cause}</Text>
      </p>
    </li>
  );
}

interface Props {
  report: SweepReport;
  episodes: EpisodeView[];
  /** For those that are not folded away. The console's own loads the offending call. */
  Item?: ComponentType<{ failure: Failure }>;
}

export function WhatToFix({ report, episodes, Item = FailureItem }: Props) {
  const links = use(LinksContext);
  const { shown, heldOut, crashes } = failuresOf(episodes);
  const { command } = nextSteps(report, episodes);
  if (command === null) return null;
  const list = (failures: Failure[], Shown: typeof Item) => (
    <ul className="failures">
      {failures.map((failure) => (
        <Shown key={failure.episode.episodeId} failure={failure} />
      ))}
    </ul>
  );
  return (
    <section>
      <h2>What to fix</h2>
      {crashes.map((crash) => (
        <div className="card" key={crash.reason}>
          <h3>
            <Text>{crashLine(crash)}</Text>
          </h3>
          {crash.stderr && <Lines>{crash.stderr}</Lines>}
        </div>
      ))}
      {shown.length > 0 && (
        <div className="card">
          {list(shown.slice(0, MOST_OPEN), Item)}
          {shown.length > MOST_OPEN && (
            <details>
              <summary>{plural(shown.length - MOST_OPEN, 'more episode')}</summary>
              {list(shown.slice(MOST_OPEN), FailureItem)}
            </details>
          )}
        </div>
      )}
      {heldOut.length > 0 && (
        <div className="card">
          <h3>Held-out episodes, whose detail is hidden</h3>
          <table>
            <thead>
              <tr>
                <th>Class</th>
                <th>Episodes</th>
                <th>Runs</th>
                <th>Featured episode</th>
              </tr>
            </thead>
            <tbody>
              {heldOut.map(({ name, episodes, summary, featured }) => (
                <tr key={name}>
                  <th scope="row">
                    <Text>{name}</Text>
                  </th>
                  <td data-label="Episodes">{episodes}</td>
                  <td>{summary}</td>
                  <td data-label={featured ? 'See' : undefined}>
                    {featured && (
                      <a href={links.episode(featured)}>
                        <Text>{featured}</Text>
                      </a>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <div className="card">
        <h3>Run one episode again</h3>
        <Command>{command}</Command>
      </div>
    </section>
  );
}
