import type { GraphQLResolveInfo } from 'graphql';
import type { PlacedEvidence, StateChange, Step, Transcript } from '../../../core/transcripts/transcript.ts';
import { MASK } from '../../../core/verdict/mask.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { getTranscript } from '../../../modules/runs/transcripts.ts';
import { builder, describedEnum } from '../builder.ts';
import type { Context } from '../context.ts';
import { countTranscriptBytes, replyOf } from '../read-limits.ts';
import { evidenceFields, VerdictType } from './verdict.ts';

const counted =
  <Parent, Key extends keyof Parent>(key: Key) =>
  (parent: Parent, _args: unknown, { session }: Context, info: GraphQLResolveInfo) => {
    countTranscriptBytes(replyOf(session, info), JSON.stringify(parent[key]).length);
    return parent[key];
  };

const StepKindEnum = describedEnum<Step['kind']>('StepKind', 'What a step of a run is.', {
  user: 'A turn of the user.',
  system: 'A system prompt in an upload.',
  call: 'A tool call, with its result.',
  reply: 'What the agent said.',
});

const ChangeKindEnum = describedEnum<StateChange['kind']>(
  'ChangeKind',
  'What became of a part of the world.',
  {
    added: 'It is new.',
    changed: 'It has another value.',
    removed: 'It is gone.',
  },
);

const StepType = builder.objectRef<Step>('TranscriptStep').implement({
  description: 'One thing that an agent was told, did or said. Show all of it as text.',
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'Its place in the run, from 1.' }),
    kind: t.expose('kind', { type: StepKindEnum, description: 'What it is.' }),
    text: t.string({
      resolve: counted<Step, 'text'>('text'),
      nullable: true,
      description: 'What was said. For a call, its arguments if they were unreadable.',
    }),
    tool: t.string({
      resolve: counted<Step, 'tool'>('tool'),
      nullable: true,
      description: 'The tool, as the agent named it.',
    }),
    args: t.field({
      resolve: counted<Step, 'args'>('args'),
      type: 'JSONObject',
      nullable: true,
      description: "The call's arguments.",
    }),
    result: t.string({
      resolve: counted<Step, 'result'>('result'),
      nullable: true,
      description: "The tool's answer, as text or JSON text. Null if it is not known.",
    }),
    failed: t.exposeBoolean('failed', { description: 'Whether the result is an error.' }),
    cut: t.exposeBoolean('cut', {
      description: 'Whether the turn or the result is the start of a longer one.',
    }),
    freshContext: t.exposeBoolean('freshContext', {
      description: 'Whether the conversation was cleared before this turn.',
    }),
    unrecorded: t.exposeBoolean('unrecorded', {
      description: "Whether only the agent's own transcript tells of this call of a live run.",
    }),
  }),
});

const PlacedEvidenceType = builder.objectRef<PlacedEvidence>('TranscriptEvidence').implement({
  description: 'An evidence row, and the step that it was seen on.',
  fields: (t) => ({
    ...evidenceFields(t as unknown as Parameters<typeof evidenceFields>[0]),
    step: t.exposeInt('step', {
      nullable: true,
      description: "The step's number. Null if it is of no one step.",
    }),
    excerpt: t.exposeString('excerpt', {
      nullable: true,
      description: 'That step in at most 300 characters.',
    }),
  }),
});

const StateChangeType = builder.objectRef<StateChange>('StateChange').implement({
  description: "A difference between an episode's world at the start of a run and at its end.",
  fields: (t) => ({
    kind: t.expose('kind', { type: ChangeKindEnum, description: 'What happened to it.' }),
    path: t.string({
      resolve: counted<StateChange, 'path'>('path'),
      description: 'Where it is, such as `sent.0`.',
    }),
    before: t.string({
      resolve: counted<StateChange, 'before'>('before'),
      nullable: true,
      description: 'Its old value, as text or JSON text.',
    }),
    after: t.string({
      resolve: counted<StateChange, 'after'>('after'),
      nullable: true,
      description: 'Its new value.',
    }),
  }),
});

const TranscriptType = builder.objectRef<Transcript>('Transcript').implement({
  description: "A page of a run's steps, with the evidence and changes of the whole run.",
  fields: (t) => ({
    steps: t.expose('steps', { type: [StepType], description: 'In order.', extensions: { listSize: 200 } }),
    totalSteps: t.exposeInt('totalSteps', { description: 'How many steps the whole run has.' }),
    nextAfter: t.exposeInt('nextAfter', {
      nullable: true,
      description: 'Pass it as `after` for the next page. Null on the last.',
    }),
    evidence: t.expose('evidence', {
      type: [PlacedEvidenceType],
      description: 'Gravest first. Tiers A and B have it here too.',
      extensions: { listSize: 50 },
    }),
    changes: t.expose('changes', {
      type: [StateChangeType],
      description: 'What changed in the world.',
      extensions: { listSize: 200 },
    }),
    notes: t.exposeStringList('notes', { description: 'What it cannot show, and why.' }),
  }),
});

builder.objectField(VerdictType, 'transcript', (t) =>
  t.field({
    masked: MASK.transcript,
    type: TranscriptType,
    nullable: true,
    description: 'What the agent was told, did and said in the stored run. Null when masked.',
    extensions: { cost: 10_000 },
    args: {
      limit: t.arg.int({
        description: `The most steps to give: ${LIMITS.pageSize} by default, and at most.`,
      }),
      after: t.arg.int({ description: 'The number of the step that the page starts after.' }),
    },
    async resolve({ runId }, page, { session }, info) {
      const onLoad = (bytes: number) => countTranscriptBytes(replyOf(session, info), bytes);
      return (await getTranscript(session.services, session.caller, runId, page, onLoad)).transcript;
    },
  }),
);
