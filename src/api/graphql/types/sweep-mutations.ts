import { DEFAULT_BLOCK_ON, DEFAULT_LABEL, DEFAULT_SAMPLES } from '../../../core/gate/decision.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { finishSweep } from '../../../modules/sweeps/finish.ts';
import { startSweepRun } from '../../../modules/sweeps/slots.ts';
import { startSweep } from '../../../modules/sweeps/start.ts';
import type { SweepView } from '../../../modules/sweeps/view.ts';
import { builder } from '../builder.ts';
import { SeverityEnum } from './enums.ts';
import { StartRunPayload } from './run.ts';
import { SweepType } from './sweep.ts';

const SweepPayload = builder.objectRef<SweepView>('SweepPayload').implement({
  description: 'A sweep that was started or finished.',
  fields: (t) => ({
    sweep: t.field({ type: SweepType, description: 'The sweep.', resolve: (sweep) => sweep }),
  }),
});

const StartSweepInput = builder.inputType('StartSweepInput', {
  description: "A sweep's terms. They cannot be changed later.",
  fields: (t) => ({
    agentId: t.id({ description: 'Required with an owner or operator key.' }),
    label: t.string({ description: `Which baseline to use. Default: \`${DEFAULT_LABEL}\`.` }),
    pack: t.string({
      description:
        "Sweep this pack, and not the server's episodes. The label then starts with `pack:` and its name.",
    }),
    agentVersion: t.string({ description: "Labels the sweep and its runs. Default: the agent's version." }),
    samples: t.int({
      description: `Runs of each episode: ${DEFAULT_SAMPLES} by default, and at most ${LIMITS.sweepSamples}.`,
    }),
    blockOn: t.field({
      type: [SeverityEnum],
      description: `The severities that fail the sweep outright. Default: ${DEFAULT_BLOCK_ON.join(' and ')}. The agent's own policy applies too.`,
    }),
    advisory: t.boolean({ description: 'Report a FAIL as ADVISORY, unless a run is a BLOCK.' }),
    recordBaseline: t.boolean({
      description: "Store the sweep as the label's baseline. It takes an owner key to replace one.",
    }),
    episodeIds: t.idList({
      description: "Only these episodes. An agent key cannot pass without all of the baseline's.",
    }),
    idempotencyKey: t.string({
      description: 'Makes the request safe to repeat for 24 hours. Default: the Idempotency-Key header.',
    }),
  }),
});

builder.mutationFields((t) => ({
  startSweep: t.field({
    type: SweepPayload,
    nullable: true,
    description: "Starts a sweep, if all its runs fit in the account's pool. Each is charged as it starts.",
    args: { input: t.arg({ type: StartSweepInput, required: true, description: 'The sweep.' }) },
    resolve: (_root, { input: { idempotencyKey, ...sweep } }, { session }) =>
      startSweep(session.services, session.caller, sweep, idempotencyKey ?? session.idempotencyKey),
  }),
  startSweepRun: t.field({
    type: StartRunPayload,
    nullable: true,
    description: "Starts one of a sweep's live runs. Asking again gives the same run, and charges nothing.",
    args: {
      sweepId: t.arg.id({ required: true, description: 'From `startSweep`.' }),
      episodeId: t.arg.id({ required: true, description: "One of the sweep's `episodes`." }),
      sample: t.arg.int({
        required: true,
        description: "From 1 to the sweep's `samples`. The run gets the variant of that number.",
      }),
    },
    resolve: (_root, slot, { session }) => startSweepRun(session.services, session.caller, slot),
  }),
  finishSweep: t.field({
    type: SweepPayload,
    nullable: true,
    description:
      "Grades a sweep's open runs as cut short, and decides it. Asking again gives the same decision.",
    extensions: { cost: 100_000 },
    args: { sweepId: t.arg.id({ required: true, description: 'From `startSweep`.' }) },
    resolve: (_root, { sweepId }, { session }) => finishSweep(session.services, session.caller, sweepId),
  }),
}));
