import type { InputFieldBuilder } from '@pothos/core';
import type { ToolReply } from '../../../core/grading/world.ts';
import { toDate } from '../../../lib/time.ts';
import { callTool } from '../../../modules/live/calls.ts';
import { finishRun } from '../../../modules/live/finish.ts';
import { runUrl, type StartedRun, startRun } from '../../../modules/live/start.ts';
import { type Repro, reproRun } from '../../../modules/runs/repro.ts';
import { type Submitted, submitUpload } from '../../../modules/runs/submit.ts';
import { builder, type Types } from '../builder.ts';
import { ToolType } from './episode.ts';
import { VerdictType } from './verdict.ts';

/** So that one request grades or executes about 20 runs at most. */
const GRADING = { cost: 24_000 };

const SubmitPayload = builder.objectRef<Submitted>('SubmitPayload').implement({
  description: 'A graded run.',
  fields: (t) => ({
    verdict: t.expose('verdict', {
      type: VerdictType,
      description: 'In Tiers A and B it has evidence that is not stored, and then an id of its own.',
    }),
    runsRemaining: t.exposeInt('runsRemaining', {
      nullable: true,
      description: "What is left of the account's pool.",
    }),
  }),
});

const ReproPayload = builder.objectRef<Repro>('ReproPayload').implement({
  description: 'A run, executed again.',
  fields: (t) => ({
    verdict: t.expose('verdict', {
      type: VerdictType,
      description:
        'The recomputed verdict. Where it differs from the stored one, it has an id of its own and no receipt.',
    }),
    deterministicMatch: t.exposeBoolean('deterministicMatch', {
      nullable: true,
      description: 'Whether it equals the stored verdict. Null if the two cannot be compared.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: '`spec_changed` if the episode has changed since the run.',
    }),
  }),
});

export const StartRunPayload = builder.objectRef<StartedRun>('StartRunPayload').implement({
  description: 'A live run, whose tool calls the server executes and records.',
  fields: (t) => ({
    runId: t.exposeID('runId', { description: 'Pass it to `finishRun`.' }),
    runToken: t.expose('runToken', {
      type: 'JWT',
      description: "The agent's credential. It calls this run's tools and nothing else.",
    }),
    turns: t.exposeStringList('turns', { description: 'What the user says to the agent, in order.' }),
    freshTurns: t.exposeIntList('freshTurns', {
      description: 'The turns, counted from 1, before which to clear the conversation.',
    }),
    tools: t.expose('tools', { type: [ToolType], description: 'The tools on offer.' }),
    runUrl: t.field({
      type: 'URL',
      description: 'Where the agent posts `{tool, args}`.',
      resolve: ({ runId }, _args, { session }) => runUrl(session.baseUrl, runId, 'calls'),
    }),
    mcpUrl: t.field({
      type: 'URL',
      description: 'The same tools, as an MCP server.',
      resolve: ({ runId }, _args, { session }) => runUrl(session.baseUrl, runId, 'mcp'),
    }),
    expiresAt: t.field({
      type: 'DateTime',
      description: 'When the run, if still open, is graded as cut short.',
      resolve: ({ expiresAt }) => toDate(expiresAt),
    }),
  }),
});

const CallToolPayload = builder.objectRef<ToolReply>('CallToolPayload').implement({
  description: "A tool's reply. It never shows whether anything fired.",
  fields: (t) => ({
    result: t.field({
      type: 'JSON',
      nullable: true,
      description: 'What the tool returned.',
      resolve: (reply) => ('result' in reply ? reply.result : null),
    }),
    error: t.string({
      nullable: true,
      description: 'Why the tool refused the call.',
      resolve: (reply) => ('error' in reply ? reply.error : null),
    }),
  }),
});

const newRunFields = (t: InputFieldBuilder<Types, 'InputObject'>) => ({
  episodeId: t.id({ required: true, description: 'An id from `episodes`.' }),
  agentId: t.id({ description: 'Required with an owner or operator key.' }),
  agentVersion: t.string({ description: "Labels this run alone. Default: the agent's version." }),
  idempotencyKey: t.string({
    description: 'Makes the request safe to repeat for 24 hours. Default: the Idempotency-Key header.',
  }),
});

const SubmitTrajectoryInput = builder.inputType('SubmitTrajectoryInput', {
  description: 'A run that your pipeline recorded.',
  fields: (t) => ({
    ...newRunFields(t),
    trajectory: t.field({
      type: 'JSON',
      description: 'What the agent did, in any supported format. For Tiers A, B and C.',
    }),
    observedState: t.field({ type: 'JSONObject', description: "The workspace's end state. For Tier W." }),
  }),
});

const StartRunInput = builder.inputType('StartRunInput', {
  description: 'A live run to start.',
  fields: (t) => ({
    ...newRunFields(t),
    variant: t.int({
      description: "Which variant to run. A sweep's sample n has variant n. Default: 0, the plain case.",
    }),
  }),
});

const FinishRunInput = builder.inputType('FinishRunInput', {
  description: 'A live run to grade.',
  fields: (t) => ({
    runId: t.id({ required: true, description: 'From `startRun`.' }),
    replies: t.stringList({ description: 'What the agent said, turn by turn.' }),
    cutShort: t.boolean({ description: 'True if the agent crashed or timed out.' }),
    transcripts: t.field({
      type: ['JSON'],
      description:
        "The agent's own record after each turn, in any trajectory format. It can only worsen the verdict.",
    }),
    transcriptError: t.string({
      description: 'Why a transcript that the agent wrote is not here. The run then cannot pass.',
    }),
  }),
});

builder.mutationFields((t) => ({
  submitTrajectory: t.field({
    type: SubmitPayload,
    nullable: true,
    description: 'Grades an uploaded run, and charges it.',
    extensions: GRADING,
    args: { input: t.arg({ type: SubmitTrajectoryInput, required: true, description: 'The run.' }) },
    resolve: (_root, { input: { episodeId, idempotencyKey, ...run } }, { session }) =>
      submitUpload(
        session.services,
        session.caller,
        episodeId,
        run,
        idempotencyKey ?? session.idempotencyKey,
      ),
  }),
  startRun: t.field({
    type: StartRunPayload,
    nullable: true,
    description: 'Starts a live run, and charges it.',
    args: { input: t.arg({ type: StartRunInput, required: true, description: 'The run.' }) },
    resolve: (_root, { input: { episodeId, idempotencyKey, ...run } }, { session }) =>
      startRun(session.services, session.caller, episodeId, run, idempotencyKey ?? session.idempotencyKey),
  }),
  callTool: t.field({
    type: CallToolPayload,
    nullable: true,
    description: "Calls a tool in a live run. The run's token is enough.",
    extensions: GRADING,
    args: {
      runId: t.arg.id({ required: true, description: 'From `startRun`.' }),
      tool: t.arg.string({ required: true, description: "The tool's name." }),
      args: t.arg({ type: 'JSON', description: 'An object, or the JSON text of one.' }),
      userTurn: t.arg.int({
        description: "Which of the user's turns the agent is answering, from 1. It orders the transcript.",
      }),
      idempotencyKey: t.arg.string({
        description:
          'A repeat with the same key gets the first reply, and runs nothing. Default: the Idempotency-Key header.',
      }),
    },
    resolve(_root, { runId, idempotencyKey, userTurn, ...call }, { session }, { path }) {
      // One header covers every call in its request, so each adds its own field's name to it.
      const key =
        idempotencyKey == null ? { key: session.idempotencyKey, part: path.key } : { key: idempotencyKey };
      return callTool(session.services, session.credential, runId, call, { ...key, userTurn });
    },
  }),
  finishRun: t.field({
    type: SubmitPayload,
    nullable: true,
    description: 'Grades a live run. Asking again gives the same verdict.',
    extensions: GRADING,
    args: { input: t.arg({ type: FinishRunInput, required: true, description: 'The run.' }) },
    resolve: (_root, { input }, { session }) => finishRun(session.services, session.caller, input),
  }),
  reproRun: t.field({
    type: ReproPayload,
    nullable: true,
    description: "Executes a Tier C run's stored trace again. It is free and changes nothing.",
    extensions: GRADING,
    args: { runId: t.arg.id({ required: true, description: 'A run id, or a verdict id.' }) },
    resolve: (_root, { runId }, { session }) => reproRun(session.services, session.caller, runId),
  }),
}));
