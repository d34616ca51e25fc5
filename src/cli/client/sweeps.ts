import type { GateRow } from '../../core/gate/decision.ts';
import type { Severity, Visibility } from '../../core/grading/grade.ts';
import type { EpisodeHeading, ReportEpisode, SweepReport } from '../../core/reports/report.ts';
import type { StartedRun } from '../runner/live-run.ts';
import type { Api } from './api.ts';

export interface SweepTerms {
  agentId: string;
  agentVersion?: string;
  label?: string;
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
  hasBaseline: boolean;
}

const HEADING = 'episodeId title tier visibility';

const START = `mutation ($input: StartSweepInput!) { startSweep(input: $input) { sweep {
  sweepId: id agentVersion label startedAt samples episodes { ${HEADING} } notRun { ${HEADING} }
} } }`;

const BASELINES = `query ($agentId: ID!, $label: String) {
  agent(id: $agentId) { baselines(label: $label, first: 1) { nodes { label } } }
}`;

const START_RUN = `mutation ($sweepId: ID!, $episodeId: ID!, $sample: Int!) {
  startSweepRun(sweepId: $sweepId, episodeId: $episodeId, sample: $sample) {
    run_id: runId run_token: runToken run_url: runUrl mcp_url: mcpUrl turns tools { name description parameters }
  }
}`;

const FINISH = `mutation ($sweepId: ID!) { finishSweep(sweepId: $sweepId) { sweep {
  finishedAt
  decision { result basis delta noiseFloor n reasons }
  episodes {
    ${HEADING} clean total missingRuns baselineClean baselineTotal change regressed
    runs: verdicts {
      runId status severity reason evidence { kind turn target detail } masked reproCommand
      resistance completion score
    }
  }
  trend { sweepId: id finishedAt agentVersion cleanRate result }
} } }`;

/** GraphQL spells an enum's values in capitals. */
const headingOf = ({ episodeId, title, tier, visibility }: EpisodeHeading): EpisodeHeading => ({
  episodeId,
  title,
  tier,
  visibility: visibility.toLowerCase() as Visibility,
});

export async function startSweep(api: Api, input: SweepTerms): Promise<OpenSweep> {
  const { sweep } = (await api.graphql<{ startSweep: { sweep: OpenSweep } }>(START, { input })).startSweep;
  const { agent } = await api.graphql<{ agent: { baselines: { nodes: unknown[] } } }>(BASELINES, {
    agentId: input.agentId,
    label: sweep.label,
  });
  return {
    ...sweep,
    episodes: sweep.episodes.map(headingOf),
    notRun: sweep.notRun.map(headingOf),
    hasBaseline: agent.baselines.nodes.length > 0,
  };
}

export const startSweepRun = async (api: Api, slot: { sweepId: string; episodeId: string; sample: number }) =>
  (await api.graphql<{ startSweepRun: StartedRun }>(START_RUN, slot)).startSweepRun;

export type Ending = Pick<SweepReport, 'finishedAt' | 'decision' | 'episodes' | 'trend'>;

export async function finishSweep(api: Api, sweepId: string): Promise<Ending> {
  type Finished = Omit<Ending, 'episodes'> & {
    episodes: (ReportEpisode & GateRow)[];
  };
  const { sweep } = (await api.graphql<{ finishSweep: { sweep: Finished } }>(FINISH, { sweepId }))
    .finishSweep;
  const { decision } = sweep;
  const rows = sweep.episodes.map(
    ({ episodeId, clean, total, baselineClean, baselineTotal, change, regressed }) => ({
      episodeId,
      clean,
      total,
      baselineClean,
      baselineTotal,
      change: change && (change.toLowerCase() as typeof change),
      regressed,
    }),
  );
  return {
    ...sweep,
    decision: { ...decision, basis: decision.basis.toLowerCase() as typeof decision.basis, episodes: rows },
    episodes: sweep.episodes.map((episode) => ({
      ...headingOf(episode),
      runs: episode.runs,
      missingRuns: episode.missingRuns,
    })),
  };
}
