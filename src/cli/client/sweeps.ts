import type { Severity } from '../../core/grading/grade.ts';
import { failuresOf } from '../../core/reports/failures.ts';
import type { Ending } from '../../core/reports/from-graphql.ts';
import { endingOf, headingOf, withExcerpt } from '../../core/reports/from-graphql.ts';
import type { EpisodeHeading, ReportRun, SweepReport } from '../../core/reports/report.ts';
import { episodeViews } from '../../core/reports/view.ts';
import type { StartedRun } from '../runner/live-run.ts';
import type { Api } from './api.ts';
import { present } from './api.ts';
import type { StartSweepRunMutationVariables } from './operations.generated.ts';
import {
  BaselinesDocument,
  FinishSweepDocument,
  RunEvidenceDocument,
  StartSweepDocument,
  StartSweepRunDocument,
} from './operations.generated.ts';

export interface SweepTerms {
  agentId: string;
  agentVersion?: string;
  label?: string;
  pack?: string;
  samples?: number;
  blockOn?: Severity[];
  advisory?: boolean;
  recordBaseline?: boolean;
  episodeIds?: string[];
}

export interface OpenSweep
  extends Pick<SweepReport, 'sweepId' | 'agentVersion' | 'label' | 'startedAt' | 'notRun'> {
  samples: number;
  episodes: EpisodeHeading[];
  /** Null if the label has no baseline. */
  baselineEpisodes: number | null;
}

export async function startSweep(api: Api, input: SweepTerms): Promise<OpenSweep> {
  const { sweep } = present((await api.graphql(StartSweepDocument, { input })).startSweep);
  const { agent } = await api.graphql(BaselinesDocument, { agentId: input.agentId, label: sweep.label });
  return {
    ...sweep,
    episodes: sweep.episodes.map(headingOf),
    notRun: sweep.notRun.map(headingOf),
    baselineEpisodes: present(agent).baselines.nodes[0]?.episodeCount ?? null,
  };
}

export const startSweepRun = async (api: Api, slot: StartSweepRunMutationVariables): Promise<StartedRun> =>
  present((await api.graphql(StartSweepRunDocument, slot)).startSweepRun);

/** Each of these takes a request, and a reader looks at no more. */
const MOST_EXCERPTS = 25;

export const finishSweep = async (api: Api, sweepId: string): Promise<Ending> =>
  endingOf(present((await api.graphql(FinishSweepDocument, { sweepId })).finishSweep).sweep);

/** The report, with the offending call of each failure that it shows. One that can't be read is left out. */
export async function withExcerpts(api: Api, report: SweepReport): Promise<SweepReport> {
  const explained = new Map<string, ReportRun>();
  for (const { run } of failuresOf(episodeViews(report)).shown.slice(0, MOST_EXCERPTS)) {
    const reply = await api.graphql(RunEvidenceDocument, { runId: run.runId }).catch(() => null);
    if (!reply) break;
    explained.set(run.runId, withExcerpt(run, reply.verdict?.transcript?.evidence));
  }
  const episodes = report.episodes.map((episode) => ({
    ...episode,
    runs: episode.runs.map((run) => explained.get(run.runId) ?? run),
  }));
  return { ...report, episodes };
}
