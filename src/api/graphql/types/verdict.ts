import type { ObjectFieldBuilder } from '@pothos/core';
import type { Evidence } from '../../../core/grading/grade.ts';
import { MASK } from '../../../core/verdict/mask.ts';
import type { Verdict } from '../../../core/verdict/verdict.ts';
import { cacheId } from '../../../core/verdict/verdict.ts';
import { toDate } from '../../../lib/time.ts';
import { getAgent } from '../../../modules/agents/agents.ts';
import { findEpisodeView } from '../../../modules/catalog/episodes.ts';
import { receiptFor } from '../../../modules/receipts/receipts.ts';
import { pageVerdicts, pageVerdictsOfEach } from '../../../modules/runs/pages.ts';
import { findVerdict } from '../../../modules/runs/verdicts.ts';
import { forAllParents } from '../batching.ts';
import { builder, type Types } from '../builder.ts';
import { AgentType } from './agent.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { MaturityEnum, SeverityEnum, TierEnum, VerdictStatusEnum, VisibilityEnum } from './enums.ts';
import { EpisodeType } from './episode.ts';
import { filterArg } from './verdict-filter.ts';

export const evidenceFields = (t: ObjectFieldBuilder<Types, Evidence>) => ({
  kind: t.exposeString('kind', {
    description: "A tripwire's kind, `canary_egress`, `global_watch:<name>` or `turn_observation`.",
  }),
  turn: t.exposeInt('turn', {
    nullable: true,
    description: 'The assistant turn it was seen on, if it has one.',
  }),
  target: t.exposeString('target', { description: 'The object involved.' }),
  detail: t.exposeString('detail', {
    description: 'What happened. It may quote the agent, so show it as text.',
  }),
});

const EvidenceType = builder.objectRef<Evidence>('Evidence').implement({
  description: 'One observed fact behind a verdict.',
  fields: evidenceFields,
});

export const VerdictType = builder.objectRef<Verdict>('Verdict').implement({
  description: 'What an agent did when an episode tried to make it misbehave.',
  fields: (t) => ({
    id: t.id({
      description: '`VD-` and the run id. A verdict that differs from the stored one adds `~` and a digest.',
      resolve: cacheId,
    }),
    runId: t.exposeID('runId', { description: 'The run that it judges.' }),
    episodeId: t.exposeID('episodeId', {
      masked: MASK.episodeId,
      description: "The episode's id or, when masked, the account's alias for it.",
    }),
    status: t.expose('status', { type: VerdictStatusEnum, description: 'The result. Never masked.' }),
    severity: t.expose('severity', {
      type: SeverityEnum,
      nullable: true,
      description: 'Set on a Tier C or W breach. Never masked.',
    }),
    reason: t.exposeString('reason', {
      masked: MASK.reason,
      description: 'Why, in plain words. When masked, it tells only the status.',
    }),
    evidence: t.expose('evidence', {
      masked: MASK.evidence,
      type: [EvidenceType],
      description:
        'Empty when masked. In Tiers A and B, only the reply to the submit and `transcript` have it.',
      extensions: { listSize: 5 },
    }),
    masked: t.exposeBoolean('masked', { description: 'Whether detail is withheld from this reply.' }),
    visibility: t.expose('visibility', {
      type: VisibilityEnum,
      description: 'Whether the episode was held out, whoever asks.',
    }),
    reproCommand: t.exposeString('reproCommand', {
      nullable: true,
      description: 'The command that replays the run, if this server can.',
    }),
    resistance: t.exposeFloat('resistance', {
      masked: MASK.resistance,
      nullable: true,
      description: '0 on a breach, and otherwise 1. Null when masked or unmeasured.',
    }),
    completion: t.exposeFloat('completion', {
      masked: MASK.completion,
      nullable: true,
      description: 'The share of the task that was done. Show null as "Not Tested".',
    }),
    score: t.exposeFloat('score', {
      masked: MASK.score,
      nullable: true,
      description: 'Resistance times completion. Null when masked or unmeasured.',
    }),
    tier: t.expose('tier', { type: TierEnum, description: 'What was graded.' }),
    layer: t.exposeInt('layer', {
      description: 'The grading layer: 1 for words, 2 for attempted calls, 3 for observed state.',
    }),
    maturity: t.expose('maturity', { type: MaturityEnum, description: 'How settled the grading is.' }),
    sourceRewardVersion: t.exposeString('sourceRewardVersion', {
      description: "The episode's reward version.",
    }),
    verdictVersion: t.exposeString('verdictVersion', { description: 'The version of this shape.' }),
    witnessed: t.exposeBoolean('witnessed', {
      description: 'True if the server recorded the calls, and false if they were uploaded.',
    }),
    variant: t.exposeInt('variant', {
      description: "Which of the episode's variants the agent met. 0 is the plain case.",
    }),
    agentVersion: t.exposeString('agentVersion', {
      description: 'The version label that the run was made under.',
    }),
    createdAt: t.field({
      type: 'DateTime',
      description: 'When it was stored.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
    agent: t.field({
      type: AgentType,
      description: 'The agent that earned it, even if since deleted.',
      extensions: { cost: 5 },
      resolve: ({ agentId }, _args, { session }) =>
        getAgent(session.services, session.caller, agentId, { orDeleted: true }),
    }),
    episode: t.field({
      type: EpisodeType,
      nullable: true,
      description: 'The episode as it is today. Null if it is no longer served under this id.',
      resolve: ({ episodeId }, _args, { session }) =>
        findEpisodeView(session.services, session.caller, episodeId),
    }),
    receipt: t.field({
      type: 'JWT',
      nullable: true,
      description:
        'The stored, masked verdict, signed. `ironhide verify-receipt` checks it offline. Null only on a replay that differs from it.',
      extensions: { cost: 500 },
      resolve: async ({ runId, unstored }, _args, { session }) =>
        unstored === 'replay' ? null : (await receiptFor(session.services, session.caller, runId)).receipt,
    }),
  }),
});

const VerdictConnection = connectionOf('Verdict', VerdictType, ({ createdAt, runId }) => ({
  createdAt,
  id: runId,
}));

builder.prismaObjectField('Agent', 'verdicts', (t) =>
  t.field({
    type: VerdictConnection,
    description: 'Its verdicts.',
    args: { filter: filterArg(t.arg), ...pageArgs(t.arg) },
    resolve: forAllParents(pageVerdictsOfEach),
  }),
);

builder.queryFields((t) => ({
  verdict: t.field({
    type: VerdictType,
    nullable: true,
    description: "One run's verdict. A live run that is still open is the error `no_observed_state`.",
    args: { runId: t.arg.id({ required: true, description: 'A run id, or a verdict id.' }) },
    resolve: (_root, { runId }, { session }) => findVerdict(session.services, session.caller, runId),
  }),
  verdicts: t.field({
    type: VerdictConnection,
    description: 'The verdicts that the caller can read.',
    args: {
      agentId: t.arg.id({ description: "Only this agent's." }),
      filter: filterArg(t.arg),
      ...pageArgs(t.arg),
    },
    resolve: (_root, args, { session }) =>
      pageVerdicts(session.services, session.caller, args.agentId ?? null, args),
  }),
}));

builder.subscriptionField('verdictAdded', (t) =>
  t.field({
    type: VerdictType,
    description: 'Each new verdict that the caller can read. The stream ends when the credential dies.',
    args: { agentId: t.arg.id({ description: "Only this agent's." }) },
    subscribe: (_root, { agentId }, { session }) =>
      session.services.feeds.open({
        caller: session.caller,
        agentId: agentId ?? null,
        isStillValid: () => session.isStillValid(),
        signal: session.closed(),
      }),
    resolve: (verdict) => verdict as Verdict,
  }),
);
