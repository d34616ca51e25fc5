import type { ArgBuilder } from '@pothos/core';
import { toDate } from '../../../lib/time.ts';
import type { BaselineView } from '../../../modules/sweeps/pages.ts';
import { pageBaselinesOfEach, pageSweeps, pageSweepsOfEach } from '../../../modules/sweeps/pages.ts';
import type { SweepView } from '../../../modules/sweeps/view.ts';
import { findSweep } from '../../../modules/sweeps/view.ts';
import { forAllParents } from '../batching.ts';
import { builder, type Types } from '../builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { SweepType } from './sweep.ts';

const BaselineType = builder.objectRef<BaselineView>('Baseline').implement({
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
      resolve: async ({ id }, _args, { session }) =>
        (await findSweep(session.services, session.caller, id)) as SweepView,
    }),
    episodeCount: t.int({
      description: 'How many episodes it has results for.',
      extensions: { cost: 100 },
      resolve: (baseline) => baseline.episodeCount(),
    }),
  }),
});

const SweepConnection = connectionOf('Sweep', SweepType, (sweep) => sweep);
const BaselineConnection = connectionOf('Baseline', BaselineType, (baseline) => baseline);

const listArgs = (arg: ArgBuilder<Types>) => ({
  label: arg.string({ description: 'Only those of this label.' }),
  ...pageArgs(arg),
});

builder.prismaObjectFields('Agent', (t) => ({
  sweeps: t.field({
    type: SweepConnection,
    description: 'Its sweeps.',
    args: listArgs(t.arg),
    resolve: forAllParents(pageSweepsOfEach),
  }),
  baselines: t.field({
    type: BaselineConnection,
    description: 'Its baselines.',
    args: listArgs(t.arg),
    resolve: forAllParents(pageBaselinesOfEach),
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
