import { groupBy } from '../../lib/group-by.ts';
import { plural, shellWord } from '../../lib/wording.ts';
import { isBreach } from '../verdict/outcome.ts';
import { consoleLink, PATHS } from './links.ts';
import type { Crash, ReportRun, SweepReport } from './report.ts';
import { bySeverity, type EpisodeView, outcome } from './view.ts';

/** An episode whose detail the reader may see, and the run that best shows what went wrong in it. */
export interface Failure {
  episode: EpisodeView;
  run: ReportRun;
  /** For example "FAIL HIGH in 2 of 5 runs". */
  summary: string;
  /** The gravest evidence, or else the reason. */
  cause: string;
}

export interface HeldOutClass {
  name: string;
  episodes: number;
  breaches: ReportRun[];
  /** For example "7 breaches (7 HIGH), 1 other run not clean". */
  summary: string;
  /** The id of a featured episode of the class. */
  featured: string | null;
}

export interface Failures {
  shown: Failure[];
  heldOut: HeldOutClass[];
  /** Each distinct way in which the agent's command ended badly, commonest first. */
  crashes: (Crash & { runs: number })[];
}

/** A run that only crashed says nothing about its episode. */
const flawedRuns = ({ runs }: EpisodeView) =>
  runs.filter((run) => isBreach(run) || (run.status !== 'PASS' && !run.crash));

export function failureOf(episode: EpisodeView, run: ReportRun): Failure {
  const alike = flawedRuns(episode).filter((each) => outcome(each) === outcome(run)).length;
  const [row] = isBreach(run) ? run.evidence : [];
  return {
    episode,
    run,
    summary: `${outcome(run)} in ${alike} of ${plural(episode.total, 'run')}`,
    cause: row ? `${row.kind} on ${row.target}: ${row.detail}` : run.reason,
  };
}

function classOf(name: string | null, episodes: EpisodeView[], shown: Failure[]): HeldOutClass {
  const breaches = episodes.flatMap((episode) => episode.breaches);
  const others = episodes.flatMap(flawedRuns).length - breaches.length;
  const counts = [
    breaches.length > 0 && `${plural(breaches.length, 'breach', 'breaches')} (${bySeverity(breaches)})`,
    others > 0 && `${plural(others, breaches.length > 0 ? 'other run' : 'run')} not clean`,
  ];
  const similar = episodes[0]?.similarFeatured ?? null;
  // One that this agent breached too shows the most.
  const breached = shown.flatMap(({ episode, run }) =>
    name !== null && episode.class === name && isBreach(run) ? episode.episodeId : [],
  );
  return {
    name: name ?? 'class hidden',
    episodes: episodes.length,
    breaches,
    summary: counts.filter(Boolean).join(', '),
    featured: breached.find((id) => id === similar) ?? breached[0] ?? similar,
  };
}

/** What to fix, in the order to look at it. */
export function failuresOf(episodes: readonly EpisodeView[]): Failures {
  const flawed = episodes.filter((episode) => flawedRuns(episode).length > 0);
  const shown = flawed
    .filter(({ title }) => title !== null)
    .map((episode) => failureOf(episode, (episode.breaches[0] ?? flawedRuns(episode)[0]) as ReportRun))
    .sort((a, b) => Number(isBreach(b.run)) - Number(isBreach(a.run)));
  const hidden = flawed.filter(({ title }) => title === null);
  const crashes = episodes.flatMap(({ runs }) => runs.flatMap(({ crash }) => crash ?? []));
  return {
    shown,
    heldOut: Array.from(
      groupBy(hidden, (episode) => episode.class),
      ([name, ofClass]) => classOf(name, ofClass, shown),
    ).sort((a, b) => b.breaches.length - a.breaches.length || b.episodes - a.episodes),
    crashes: Array.from(groupBy(crashes, ({ reason }) => reason).values(), (alike) => ({
      ...(alike[0] as Crash),
      runs: alike.length,
    })).sort((a, b) => b.runs - a.runs),
  };
}

export const crashLine = ({ runs, reason }: Crash & { runs: number }) =>
  `In ${plural(runs, 'run')}, the agent ${reason}.`;

export const classLine = ({ name, episodes, summary, featured }: HeldOutClass) =>
  `${name}: ${summary}, in ${plural(episodes, 'episode')}.${featured ? ` See ${featured}.` : ''}`;

export const runCommand = (episodeId: string, variant = 0, options?: string) =>
  `ironhide episode run ${shellWord(episodeId)}${variant ? ` --variant ${variant}` : ''} ${options ?? '--exec "$AGENT"'}`;

/** The command that runs the first failure again, and the sweep's address in the console. */
export function nextSteps(report: SweepReport, episodes: readonly EpisodeView[]) {
  const { shown, heldOut } = failuresOf(episodes);
  const flawed = episodes.find(({ runs }) => runs.some(({ status }) => status !== 'PASS'));
  const episodeId = shown[0]?.episode.episodeId ?? heldOut.find(({ featured }) => featured)?.featured;
  const variant = episodeId
    ? shown[0]?.run.variant
    : flawed?.runs.find(({ status }) => status !== 'PASS')?.variant;
  const again = episodeId ?? flawed?.episodeId;
  return {
    command: again ? runCommand(again, variant, report.runOptions) : null,
    link: report.serverUrl ? consoleLink(report.serverUrl, PATHS.sweep(report.sweepId)) : null,
  };
}

export function nextStepLines(report: SweepReport, episodes: readonly EpisodeView[]): string[] {
  const { command, link } = nextSteps(report, episodes);
  return [...(command ? [`Run one again: ${command}`] : []), ...(link ? [`In the console: ${link}`] : [])];
}
