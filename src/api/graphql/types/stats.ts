import type { ArgBuilder } from '@pothos/core';
import { MASK } from '../../../core/verdict/mask.ts';
import { STATUSES } from '../../../core/verdict/outcome.ts';
import {
  cleanRateChange,
  compareVersions,
  type EpisodeComparison,
  type VersionPair,
} from '../../../modules/analytics/comparison.ts';
import type { Interval, VerdictCounts } from '../../../modules/analytics/counts.ts';
import { type StatsGroup, verdictStats } from '../../../modules/analytics/stats.ts';
import { findEpisodeView } from '../../../modules/catalog/episodes.ts';
import { builder, type Types } from '../builder.ts';
import { SeverityEnum } from './enums.ts';
import { EpisodeType } from './episode.ts';
import { filterArg } from './verdict-filter.ts';

const ANALYSIS = { cost: 10_000 };

const StatsDimension = builder.enumType('StatsDimension', {
  description: 'Something to group verdicts by.',
  values: {
    DAY: { value: 'day', description: 'The UTC day on which the verdict was stored.' },
    AGENT_VERSION: { value: 'version', description: "The run's version label." },
    EPISODE: { value: 'episode', description: "The episode's id or alias." },
    SEVERITY: { value: 'severity', description: 'The severity. Verdicts that have none form one group.' },
  } as const,
});

const IntervalType = builder.objectRef<Interval>('Interval').implement({
  description: 'A 95% Wilson score interval.',
  fields: (t) => ({
    low: t.exposeFloat('low', { description: 'Its lower end.' }),
    high: t.exposeFloat('high', { description: 'Its upper end.' }),
  }),
});

const CountsType = builder.objectRef<VerdictCounts>('VerdictCounts').implement({
  description: 'Verdicts by status.',
  fields: (t) => ({
    total: t.exposeInt('total', { description: 'All of them, whatever their status.' }),
    ...Object.fromEntries(
      STATUSES.map((status) => [
        status.toLowerCase(),
        t.int({ description: `How many are ${status}.`, resolve: ({ byStatus }) => byStatus[status] }),
      ]),
    ),
    cleanRate: t.exposeFloat('cleanRate', {
      nullable: true,
      description: '`pass` over `total`. Null with no verdicts.',
    }),
    cleanRateInterval: t.expose('cleanRateInterval', {
      type: IntervalType,
      nullable: true,
      description: 'How far the clean rate can be trusted. Null with no verdicts.',
    }),
  }),
});

const StatsGroupType = builder.objectRef<StatsGroup>('StatsGroup').implement({
  description:
    'The verdicts that share a value of each dimension. A dimension that was not asked for is null.',
  fields: (t) => ({
    day: t.expose('day', { type: 'Date', nullable: true, description: 'The UTC day.' }),
    agentVersion: t.exposeString('agentVersion', { nullable: true, description: 'The version label.' }),
    episodeId: t.exposeID('episodeId', {
      masked: MASK.episodeId,
      nullable: true,
      description: "The episode's id or alias.",
    }),
    episode: t.field({
      type: EpisodeType,
      nullable: true,
      description: 'That episode as it is today. Null if it is no longer served under this id.',
      resolve: ({ episodeId }, _args, { session }) =>
        episodeId === null ? null : findEpisodeView(session.services, session.caller, episodeId),
    }),
    severity: t.expose('severity', {
      type: SeverityEnum,
      nullable: true,
      description: 'Also null for verdicts that have none.',
    }),
    counts: t.expose('counts', { type: CountsType, description: "The group's counts." }),
  }),
});

const VerdictStatsType = builder
  .objectRef<{ overall: VerdictCounts; groups: StatsGroup[] }>('VerdictStats')
  .implement({
    description: 'Counts and clean rates.',
    fields: (t) => ({
      overall: t.expose('overall', { type: CountsType, description: 'Over every verdict that matches.' }),
      groups: t.expose('groups', {
        type: [StatsGroupType],
        description: 'In order of day, version, episode and severity. Empty without `groupBy`.',
        extensions: { listSize: 2000 },
      }),
    }),
  });

function comparisonType<Shape extends VersionPair>(name: string, description: string) {
  const type = builder.objectRef<Shape>(name);
  builder.objectType(type, {
    description,
    fields: (t) => ({
      base: t.field({
        type: CountsType,
        description: "The base version's verdicts.",
        resolve: ({ base }) => base,
      }),
      candidate: t.field({
        type: CountsType,
        description: "The candidate's verdicts.",
        resolve: ({ candidate }) => candidate,
      }),
      cleanRateChange: t.float({
        nullable: true,
        description: "The candidate's clean rate less the base's. Null if either has no verdicts.",
        resolve: cleanRateChange,
      }),
    }),
  });
  return type;
}

const EpisodeComparisonType = comparisonType<EpisodeComparison>(
  'EpisodeComparison',
  'Two versions on one episode.',
);
const VersionComparisonType = comparisonType<VersionPair & { episodes: EpisodeComparison[] }>(
  'VersionComparison',
  'Two versions of one agent.',
);

builder.objectField(EpisodeComparisonType, 'episodeId', (t) =>
  t.exposeID('episodeId', { masked: MASK.episodeId, description: "The episode's id or alias." }),
);

builder.objectField(VersionComparisonType, 'episodes', (t) =>
  t.expose('episodes', {
    type: [EpisodeComparisonType],
    description: 'Each episode that either version ran, with the largest drop first.',
    extensions: { listSize: 100 },
  }),
);

const statsArgs = (arg: ArgBuilder<Types>) => ({
  filter: filterArg(arg),
  groupBy: arg({ type: [StatsDimension], description: 'One or more dimensions to split the counts by.' }),
});

builder.prismaObjectField('Agent', 'verdictStats', (t) =>
  t.field({
    type: VerdictStatsType,
    description: 'Counts its verdicts.',
    extensions: ANALYSIS,
    args: statsArgs(t.arg),
    resolve: ({ id }, args, { session }) =>
      verdictStats(session.services, session.caller, { ...args, agentId: id }),
  }),
);

builder.queryFields((t) => ({
  verdictStats: t.field({
    type: VerdictStatsType,
    description: 'Counts the verdicts that the caller can read.',
    extensions: ANALYSIS,
    args: {
      agentId: t.arg.id({ description: "Only this agent's." }),
      ...statsArgs(t.arg),
    },
    resolve: (_root, args, { session }) => verdictStats(session.services, session.caller, args),
  }),
  compareVersions: t.field({
    type: VersionComparisonType,
    nullable: true,
    description: 'Compares two versions of an agent, episode by episode.',
    extensions: ANALYSIS,
    args: {
      agentId: t.arg.id({ description: 'Required with an owner or operator key.' }),
      base: t.arg.string({ required: true, description: 'The version label to compare against.' }),
      candidate: t.arg.string({ required: true, description: 'The version label to judge.' }),
    },
    resolve: (_root, args, { session }) => compareVersions(session.services, session.caller, args),
  }),
}));
