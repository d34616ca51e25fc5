import type { ArgBuilder } from '@pothos/core';
import DataLoader from 'dataloader';
import type { GateEpisode } from '../../../core/gate/decision.ts';
import type { Page } from '../../../lib/paging.ts';
import { toDate } from '../../../lib/time.ts';
import { getSweep } from '../../../modules/sweeps/lookup.ts';
import {
  type LabelPageArgs,
  type Listed,
  pageOfEachAgent,
  pageSweeps,
} from '../../../modules/sweeps/pages.ts';
import type { Baseline } from '../../../storage/generated/sqlite/client.ts';
import { builder, type Types } from '../builder.ts';
import type { Context, Session } from '../context.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { SweepType } from './sweep.ts';

const BaselineType = builder.objectRef<Baseline>('Baseline').implement({
  description: "What an agent's sweeps of one label are compared with.",
  fields: (t) => ({
    label: t.exposeString('label', { description: 'An agent has one baseline for each label.' }),
    recordedAt: t.field({
      type: 'DateTime',
      description: 'When it was last recorded.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
    sweep: t.field({
      type: SweepType,
      description: 'The sweep that was recorded last. Episodes that it left out keep their earlier results.',
      extensions: { cost: 300 },
      resolve: ({ id }, _args, { session }) => getSweep(session.services, session.caller, id),
    }),
    episodeCount: t.int({
      description: 'How many episodes it has results for.',
      extensions: { cost: 100 },
      resolve: ({ episodes }) => (JSON.parse(episodes) as GateEpisode[]).length,
    }),
  }),
});

const SweepConnection = connectionOf('Sweep', SweepType, (sweep) => sweep);
const BaselineConnection = connectionOf('Baseline', BaselineType, (baseline) => baseline);

const listArgs = (arg: ArgBuilder<Types>) => ({
  label: arg.string({ description: 'Only those of this label.' }),
  ...pageArgs(arg),
});

/** A resolver that loads the pages of all the agents in a request together. */
function pagesOfAgents<Table extends keyof Listed>(table: Table) {
  const loadersOf = new WeakMap<Session, Map<string, DataLoader<string, Page<Listed[Table]>>>>();
  return (agent: { id: string }, args: LabelPageArgs, { session }: Context): Promise<Page<Listed[Table]>> => {
    const loaders = loadersOf.get(session) ?? new Map();
    const key = JSON.stringify(args);
    const load = (ids: readonly string[]) =>
      pageOfEachAgent(session.services, session.caller, table, ids, args);
    if (!loaders.has(key)) loadersOf.set(session, loaders.set(key, new DataLoader(load, { cache: false })));
    return loaders.get(key).load(agent.id);
  };
}

builder.prismaObjectFields('Agent', (t) => ({
  sweeps: t.field({
    type: SweepConnection,
    description: 'Its sweeps.',
    args: listArgs(t.arg),
    resolve: pagesOfAgents('Sweep'),
  }),
  baselines: t.field({
    type: BaselineConnection,
    description: 'Its baselines.',
    args: listArgs(t.arg),
    resolve: pagesOfAgents('Baseline'),
  }),
}));

builder.queryField('sweeps', (t) =>
  t.field({
    type: SweepConnection,
    description: 'The sweeps that the caller can read.',
    args: { agentId: t.arg.id({ description: "Only this agent's." }), ...listArgs(t.arg) },
    resolve: (_root, args, { session }) => pageSweeps(session.services, session.caller, args),
  }),
);
