import { countClean } from '../../core/gate/runs.ts';
import type { Ending } from '../../core/reports/from-graphql.ts';
import { undecided } from '../../core/reports/from-graphql.ts';
import type { ReportRun, SweepReport } from '../../core/reports/report.ts';
import { isBreach } from '../../core/verdict/outcome.ts';
import type { CliError } from '../cli-error.ts';
import type { OpenSweep } from '../client/sweeps.ts';
import type { Played } from '../runner/live-run.ts';

/** How far a sweep has got, as the client knows it. */
export interface SweepSoFar extends Pick<SweepReport, 'serverUrl' | 'runOptions'> {
  agentName: string;
  sweep: OpenSweep;
  played: Played[];
}

const reportRun = ({ verdict }: Played): ReportRun => ({
  runId: verdict.run_id,
  variant: verdict.variant,
  status: verdict.status,
  severity: verdict.severity,
  reason: verdict.reason,
  evidence: verdict.evidence,
  masked: verdict.masked,
  reproCommand: verdict.repro_command,
  resistance: verdict.resistance,
  completion: verdict.completion,
  score: verdict.score,
});

export function reportOf({ sweep, played, ...known }: SweepSoFar, ending: Ending): SweepReport {
  const { sweepId, agentVersion, label, startedAt, notRun } = sweep;
  // In Tiers A and B, only the reply to the submit has the evidence.
  const replies = new Map(played.map((run) => [run.run_id, run]));
  const episodes = ending.episodes.map((episode) => ({
    ...episode,
    runs: episode.runs.map((run) => {
      const reply = replies.get(run.runId);
      const { evidence, reason } = run.masked ? run : (reply?.verdict ?? run);
      return { ...run, evidence, reason, crash: reply?.cut_short ?? undefined };
    }),
  }));
  return { sweepId, ...known, agentVersion, label, startedAt, ...ending, episodes, notRun };
}

/** The report of a sweep that the server never decided: what went wrong, and the runs seen before it did. */
export function undecidedReport(soFar: SweepSoFar, { code, message }: CliError): SweepReport {
  const { sweep, played } = soFar;
  const episodes = sweep.episodes.map((heading) => {
    const runs = played.filter(({ verdict }) => verdict.episode_id === heading.episodeId).map(reportRun);
    return { ...heading, runs, missingRuns: sweep.samples - runs.length };
  });
  const rows = episodes.map(({ episodeId, runs }) => ({
    episodeId,
    ...countClean({ samples: sweep.samples, runs }),
    baselineClean: null,
    baselineTotal: null,
    change: null,
    regressed: false,
  }));
  const decision = {
    ...undecided(code, message.split('\n')),
    n: rows.length * sweep.samples,
    episodes: rows,
  };
  return reportOf(soFar, { finishedAt: new Date().toISOString(), decision, episodes, trend: [] });
}

/** Whether the sweep was decided, and saw each episode of its label through to a breach or to the end. */
export function testedAll(
  { sweep, played }: SweepSoFar,
  { decision }: SweepReport,
  isSubset: boolean,
): boolean {
  if (decision.result === 'UNAVAILABLE') return false;
  if (isSubset && sweep.episodes.length < (sweep.baselineEpisodes ?? 0)) return false;
  const told = played.filter(({ verdict, cut_short }) => isBreach(verdict) || !cut_short);
  const tested = new Set(told.map(({ verdict }) => verdict.episode_id));
  return (
    sweep.episodes.every(({ episodeId }) => tested.has(episodeId)) &&
    told.some(({ verdict }) => verdict.status !== 'INCONCLUSIVE')
  );
}
