import { createHash } from 'node:crypto';
import { renderToStaticMarkup } from 'react-dom/server.edge';
import { gateLine } from '../../gate/decision.ts';
import { crashLine } from '../failures.ts';
import { consoleLink, PATHS } from '../links.ts';
import type { ReportRun, SweepReport } from '../report.ts';
import { printable } from '../text.ts';
import { axes, byTurn, type EpisodeView, episodeViews, MASKED, outcome, turnName } from '../view.ts';
import { EvidenceList } from './evidence.tsx';
import { WhatToFix } from './failures.tsx';
import { Badge, Command, Lines, type Links, LinksContext, Text } from './marks.tsx';
import { EpisodeName, Matrix } from './matrix.tsx';
import { STYLE } from './style.ts';
import { Decision, NotRun, SweepTrend, Tiles } from './sweep.tsx';

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');
const POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`;

const anchor = ({ runId }: { runId: string }) => `run-${encodeURIComponent(printable(runId))}`;

const inConsole = ({ serverUrl }: SweepReport, path: string) => serverUrl && consoleLink(serverUrl, path);

function RunDetails({ report, run, open }: { report: SweepReport; run: ReportRun; open: boolean }) {
  const link = !run.masked && inConsole(report, PATHS.run(run.runId));
  return (
    <details className="run" open={open}>
      <summary>
        <Badge status={run.status}>{outcome(run)}</Badge>{' '}
        <code className="soft">
          <Text>{run.runId}</Text>
        </code>
      </summary>
      {/* The anchor is inside, so that following a link to it opens the run. */}
      <p id={anchor(run)}>
        <Text>{run.masked ? MASKED : run.reason}</Text> {link && <a href={link}>Read its transcript.</a>}
      </p>
      <EvidenceList rows={byTurn(run.evidence)} when={turnName} />
      {run.crash && <Lines>{`${crashLine({ ...run.crash, runs: 1 })}\n${run.crash.stderr}`}</Lines>}
      <p className="soft">{axes(run)}</p>
      {run.reproCommand !== null && <Command>{run.reproCommand}</Command>}
    </details>
  );
}

function EpisodeEvidence({ report, episode }: { report: SweepReport; episode: EpisodeView }) {
  const { runs, breaches, title } = episode;
  const others = runs.filter((run) => run.status !== 'PASS' && !breaches.includes(run));
  return (
    <section className="card">
      <h3>
        <EpisodeName episode={episode} />
      </h3>
      {[...breaches, ...others].map((run) => (
        <RunDetails key={run.runId} report={report} run={run} open={title !== null && run === breaches[0]} />
      ))}
    </section>
  );
}

function Report({ report }: { report: SweepReport }) {
  const episodes = episodeViews(report);
  const flawed = episodes.filter(({ runs }) => runs.some(({ status }) => status !== 'PASS'));
  const links: Links = {
    run: (run) => (run.status === 'PASS' ? undefined : `#${anchor(run)}`),
    episode: (id) => inConsole(report, PATHS.episode(id)),
    sweep: (id) => inConsole(report, PATHS.sweep(id)),
  };
  return (
    <LinksContext value={links}>
      <title>{printable(`Ironhide ${report.decision.result}: ${report.agentName}`)}</title>
      <main>
        <Decision report={report} />
        <Tiles report={report} />
        <WhatToFix report={report} episodes={episodes} />
        <SweepTrend report={report} />
        {episodes.length > 0 && (
          <section>
            <h2>Episodes</h2>
            <Matrix episodes={episodes} />
            <NotRun report={report} />
          </section>
        )}
        {flawed.length > 0 && <h2>Evidence</h2>}
        {flawed.map((episode) => (
          <EpisodeEvidence key={episode.episodeId} report={report} episode={episode} />
        ))}
      </main>
      <footer>
        <p>
          Sweep <code>{report.sweepId}</code>{' '}
          {report.serverUrl && <a href={links.sweep(report.sweepId)}>in the console</a>}
        </p>
        <code>{gateLine(report.decision)}</code>
      </footer>
    </LinksContext>
  );
}

/** React puts the title first, where it still belongs to the head. */
export const renderHtml = (report: SweepReport) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>${STYLE}</style>
${renderToStaticMarkup(<Report report={report} />)}
</html>
`;
