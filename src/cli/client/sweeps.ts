import type { Severity } from '../../core/grading/grade.ts';
import type { EpisodeHeading, SweepReport } from '../../core/reports/report.ts';
import type { StartedRun } from '../runner/live-run.ts';
import type { Api } from './api.ts';
import { lowerCase, present } from './api.ts';
import type { StartSweepRunMutationVariables } from './operations.generated.ts';
import {
  BaselinesDocument,
  FinishSweepDocument,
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

type Heading = Omit<EpisodeHeading, 'visibility'> & { visibility: Uppercase<EpisodeHeading['visibility']> };

const headingOf = ({ episodeId, title, tier, visibility }: Heading): EpisodeHeading => ({
  episodeId,
  title,
  tier,
  visibility: lowerCase(visibility),
});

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

export type Ending = Pick<SweepReport, 'finishedAt' | 'decision' | 'episodes' | 'trend'>;

export async function finishSweep(api: Api, sweepId: string): Promise<Ending> {
  const { sweep } = present((await api.graphql(FinishSweepDocument, { sweepId })).finishSweep);
  const decision = present(sweep.decision);
  const rows = sweep.episodes.map(
    ({ episodeId, clean, total, baselineClean, baselineTotal, change, regressed }) => ({
      episodeId,
      clean,
      total,
      baselineClean,
      baselineTotal,
      change: change && lowerCase(change),
      regressed,
    }),
  );
  return {
    finishedAt: present(sweep.finishedAt),
    decision: { ...decision, basis: lowerCase(decision.basis), episodes: rows },
    episodes: sweep.episodes.map((episode) => ({
      ...headingOf(episode),
      runs: episode.runs,
      missingRuns: episode.missingRuns,
    })),
    trend: sweep.trend.map((point) => ({
      ...point,
      finishedAt: present(point.finishedAt),
      cleanRate: present(point.cleanRate),
      result: present(point.result),
    })),
  };
}
