import { TREND_LENGTH } from '../../../core/gate/decision.ts';
import { toDate } from '../../../lib/time.ts';
import { getAgent } from '../../../modules/agents/agents.ts';
import type { SweepStatus, SweepView } from '../../../modules/sweeps/view.ts';
import { findSweep } from '../../../modules/sweeps/view.ts';
import { builder, describedEnum } from '../builder.ts';
import type { Context } from '../context.ts';
import { countEpisodes } from '../read-limits.ts';
import { AgentType } from './agent.ts';
import { SeverityEnum } from './enums.ts';
import { GateDecisionType, GateResultEnum } from './sweep-decision.ts';
import { NotRunEpisodeType, SweepEpisodeType } from './sweep-episode.ts';

const SweepStatusEnum = describedEnum<SweepStatus>('SweepStatus', 'How far a sweep has got.', {
  open: 'It takes runs.',
  finished: 'It was finished and decided.',
  expired: 'It was abandoned, and decided with the runs that it had.',
});

/** Each of these parts loads the sweep's whole plan. */
function counted(sweep: SweepView, { session }: Context): SweepView {
  countEpisodes(session, sweep.plannedRuns / sweep.samples);
  return sweep;
}

export const SweepType = builder.objectRef<SweepView>('Sweep');

SweepType.implement({
  description: 'Each episode run several times, and gated against a baseline. Once ended, it never changes.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Starts with `swp_`.' }),
    agent: t.field({
      type: AgentType,
      description: 'The agent that it tests, even if since deleted.',
      extensions: { cost: 5 },
      resolve: ({ agentId }, _args, { session }) =>
        getAgent(session.services, session.caller, agentId, { orDeleted: true }),
    }),
    label: t.exposeString('label', { description: "Which of the agent's baselines it goes with." }),
    agentVersion: t.exposeString('agentVersion', { description: 'The version label of its runs.' }),
    samples: t.exposeInt('samples', { description: 'Runs of each episode.' }),
    plannedRuns: t.exposeInt('plannedRuns', { description: 'Episodes times samples.' }),
    blockOn: t.expose('blockOn', {
      type: [SeverityEnum],
      description: 'The severities that fail it outright.',
    }),
    advisory: t.exposeBoolean('advisory', { description: 'Whether a FAIL is reported as ADVISORY.' }),
    recordBaseline: t.exposeBoolean('recordBaseline', {
      description: 'Whether it was started to become the baseline.',
    }),
    status: t.expose('status', { type: SweepStatusEnum, description: 'Whether it has ended, and how.' }),
    startedAt: t.field({
      type: 'DateTime',
      description: 'When it was started.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
    expiresAt: t.field({
      type: 'DateTime',
      description: 'When it expires, if it is still open.',
      resolve: ({ expiresAt }) => toDate(expiresAt),
    }),
    finishedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When it was decided. Null while it is open.',
      resolve: ({ endedAt }) => (endedAt === null ? null : toDate(endedAt)),
    }),
    result: t.expose('result', {
      type: GateResultEnum,
      nullable: true,
      description: "The decision's result. Null while it is open.",
    }),
    cleanRate: t.exposeFloat('cleanRate', {
      nullable: true,
      description: 'The share of its planned runs that are a PASS. Null while it is open.',
    }),
    decision: t.field({
      type: GateDecisionType,
      nullable: true,
      description: 'Null while it is open.',
      extensions: { cost: 300 },
      resolve: (sweep, _args, context) => counted(sweep, context).decision(),
    }),
    episodes: t.field({
      type: [SweepEpisodeType],
      description: 'The episodes that it runs, by id.',
      extensions: { cost: 20_000, listSize: 100 },
      resolve: (sweep, _args, context) => counted(sweep, context).episodes(),
    }),
    notRun: t.field({
      type: [NotRunEpisodeType],
      description: 'The episodes that it cannot run, by id.',
      extensions: { cost: 300, listSize: 10 },
      resolve: (sweep, _args, context) => counted(sweep, context).notRun(),
    }),
    trend: t.field({
      type: [SweepType],
      description: `Up to ${TREND_LENGTH} sweeps of its agent and label that started and finished before it, newest first.`,
      extensions: { cost: 20 * TREND_LENGTH, listSize: TREND_LENGTH },
      resolve: (sweep) => sweep.trend(),
    }),
  }),
});

builder.queryField('sweep', (t) =>
  t.field({
    type: SweepType,
    nullable: true,
    description: 'One sweep.',
    args: { id: t.arg.id({ required: true, description: "The sweep's id." }) },
    resolve: (_root, { id }, { session }) => findSweep(session.services, session.caller, id),
  }),
);
