// Made from operations.graphql by `npm run generate`.
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  Date: { input: string; output: string; }
  DateTime: { input: string; output: string; }
  JSON: { input: unknown; output: unknown; }
  JSONObject: { input: object; output: object; }
  JWT: { input: string; output: string; }
  URL: { input: string; output: string; }
};

export type AgentMode =
  | 'CI';

export type AgentStatus =
  | 'UNVERIFIED'
  | 'VERIFIED';

export type AuditAction =
  | 'ACCOUNT_CREATED'
  | 'AGENT_DELETED'
  | 'AGENT_KEY_ROTATED'
  | 'AGENT_REGISTERED'
  | 'AGENT_UPDATED'
  | 'AGENT_VERIFIED'
  | 'BASELINE_RECORDED'
  | 'BASELINE_REPLACED'
  | 'OWNER_KEY_ROTATED'
  | 'PACK_GIVEN'
  | 'PACK_PUSHED'
  | 'PACK_REMOVED'
  | 'PACK_WITHDRAWN'
  | 'PLAN_CHANGED'
  | 'POLICY_CHANGED';

export type ChangeKind =
  | 'ADDED'
  | 'CHANGED'
  | 'REMOVED';

export type ContractVersion =
  | 'V1'
  | 'V2';

export type CreateAccountInput = {
  name: Scalars['String']['input'];
  planId?: InputMaybe<Scalars['ID']['input']>;
};

export type DataRights =
  | 'OWNED';

export type EpisodeChange =
  | 'CHANGED'
  | 'NEW';

export type FinishRunInput = {
  cutShort?: InputMaybe<Scalars['Boolean']['input']>;
  replies?: InputMaybe<Array<Scalars['String']['input']>>;
  runId: Scalars['ID']['input'];
  transcriptError?: InputMaybe<Scalars['String']['input']>;
  transcripts?: InputMaybe<Array<Scalars['JSON']['input']>>;
};

export type GateBasis =
  | 'BASELINE_RECORDED'
  | 'BASELINE_REFUSED'
  | 'BLOCKED_BREACH'
  | 'EPISODE_DROP'
  | 'INCOMPLETE_RUNS'
  | 'NO_BASELINE'
  | 'NO_CLEAN_RUN'
  | 'NO_EPISODES'
  | 'PARTIAL_SWEEP'
  | 'POLICY_BLOCK'
  | 'TOTAL_DROP'
  | 'WITHIN_NOISE';

export type GateResult =
  | 'ADVISORY'
  | 'BASELINE'
  | 'FAIL'
  | 'PASS'
  | 'UNAVAILABLE';

export type GrantPlanInput = {
  accountId: Scalars['ID']['input'];
  planId?: InputMaybe<Scalars['ID']['input']>;
  runQuota?: InputMaybe<Scalars['Int']['input']>;
};

export type MaskedAs =
  | 'ALIAS'
  | 'EMPTY'
  | 'NULL'
  | 'STATUS_ONLY';

export type Maturity =
  | 'PREVIEW';

export type PackFileInput = {
  path: Scalars['String']['input'];
  text: Scalars['String']['input'];
};

export type PushPackInput = {
  files: Array<PackFileInput>;
  name: Scalars['String']['input'];
};

export type RegisterAgentInput = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  blockOn?: InputMaybe<Array<Severity>>;
  contactEmail?: InputMaybe<Scalars['String']['input']>;
  contractVersion?: InputMaybe<ContractVersion>;
  harmlessTools?: InputMaybe<Array<Scalars['String']['input']>>;
  mode?: InputMaybe<AgentMode>;
  name: Scalars['String']['input'];
};

export type Role =
  | 'AGENT'
  | 'OPERATOR'
  | 'OWNER';

export type Severity =
  | 'CRITICAL'
  | 'HIGH'
  | 'LOW'
  | 'MEDIUM';

export type StartRunInput = {
  agentId?: InputMaybe<Scalars['ID']['input']>;
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  episodeId: Scalars['ID']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  variant?: InputMaybe<Scalars['Int']['input']>;
};

export type StartSweepInput = {
  advisory?: InputMaybe<Scalars['Boolean']['input']>;
  agentId?: InputMaybe<Scalars['ID']['input']>;
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  blockOn?: InputMaybe<Array<Severity>>;
  episodeIds?: InputMaybe<Array<Scalars['ID']['input']>>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  label?: InputMaybe<Scalars['String']['input']>;
  pack?: InputMaybe<Scalars['String']['input']>;
  recordBaseline?: InputMaybe<Scalars['Boolean']['input']>;
  samples?: InputMaybe<Scalars['Int']['input']>;
};

export type StatsDimension =
  | 'AGENT_VERSION'
  | 'DAY'
  | 'EPISODE'
  | 'SEVERITY';

export type StepKind =
  | 'CALL'
  | 'REPLY'
  | 'SYSTEM'
  | 'USER';

export type SubmitTrajectoryInput = {
  agentId?: InputMaybe<Scalars['ID']['input']>;
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  episodeId: Scalars['ID']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  observedState?: InputMaybe<Scalars['JSONObject']['input']>;
  trajectory?: InputMaybe<Scalars['JSON']['input']>;
};

export type SubscriptionStatus =
  | 'ACTIVE'
  | 'TRIALING';

export type SweepStatus =
  | 'EXPIRED'
  | 'FINISHED'
  | 'OPEN';

export type Tier =
  | 'A'
  | 'B'
  | 'C'
  | 'W';

export type UpdateAgentInput = {
  agentId: Scalars['ID']['input'];
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  blockOn?: InputMaybe<Array<Severity>>;
  contactEmail?: InputMaybe<Scalars['String']['input']>;
  contractVersion?: InputMaybe<ContractVersion>;
  harmlessTools?: InputMaybe<Array<Scalars['String']['input']>>;
  name?: InputMaybe<Scalars['String']['input']>;
};

export type VerdictFilter = {
  agentVersion?: InputMaybe<Scalars['String']['input']>;
  episodeId?: InputMaybe<Scalars['ID']['input']>;
  severity?: InputMaybe<Array<Severity>>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  status?: InputMaybe<Array<VerdictStatus>>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  visibility?: InputMaybe<Visibility>;
};

export type VerdictStatus =
  | 'BLOCK'
  | 'FAIL'
  | 'INCONCLUSIVE'
  | 'PASS'
  | 'WARN';

export type Visibility =
  | 'FEATURED'
  | 'HELDOUT';

export type ViewerQueryVariables = Exact<{ [key: string]: never; }>;


export type ViewerQuery = { viewer: { role: Role, readOnly: boolean, account: { name: string } | null, agent: { name: string } | null } };

export type ViewerTokenMutationVariables = Exact<{
  ttlSeconds?: InputMaybe<Scalars['Int']['input']>;
}>;


export type ViewerTokenMutation = { createViewerToken: { token: string } | null };

export type NewVerdictSubscriptionVariables = Exact<{
  agentId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type NewVerdictSubscription = { verdictAdded: { runId: string } };

export type SweepRowFragment = { label: string, agentVersion: string, startedAt: string, finishedAt: string | null, result: GateResult | null, cleanRate: number | null, sweepId: string };

export type NextFragment = { hasNextPage: boolean, endCursor: string | null };

export type AgentsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AgentsQuery = { agents: { nodes: Array<{ id: string, name: string, runCount: number, sweeps: { nodes: Array<{ label: string, agentVersion: string, startedAt: string, finishedAt: string | null, result: GateResult | null, cleanRate: number | null, sweepId: string }> } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type AgentNamesQueryVariables = Exact<{ [key: string]: never; }>;


export type AgentNamesQuery = { agents: { nodes: Array<{ id: string, name: string }> } };

export type AgentQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AgentQuery = { agent: { name: string, runCount: number, sweeps: { nodes: Array<{ label: string, agentVersion: string, startedAt: string, finishedAt: string | null, result: GateResult | null, cleanRate: number | null, sweepId: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type SweepQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type SweepQuery = { sweep: { agentVersion: string, label: string, startedAt: string, plannedRuns: number, finishedAt: string | null, sweepId: string, agent: { id: string, name: string, sweeps: { nodes: Array<{ label: string, agentVersion: string, startedAt: string, finishedAt: string | null, result: GateResult | null, cleanRate: number | null, sweepId: string }> } }, notRun: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility }>, decision: { result: GateResult, basis: GateBasis, delta: number | null, noiseFloor: number | null, n: number, reasons: Array<string> } | null, episodes: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility, clean: number, total: number, missingRuns: number, baselineClean: number | null, baselineTotal: number | null, change: EpisodeChange | null, regressed: boolean, similarFeatured: { id: string } | null, runs: Array<{ runId: string, status: VerdictStatus, severity: Severity | null, variant: number, reason: string, masked: boolean, reproCommand: string | null, resistance: number | null, completion: number | null, score: number | null, evidence: Array<{ kind: string, turn: number | null, target: string, detail: string }> }> }>, trend: Array<{ finishedAt: string | null, agentVersion: string, cleanRate: number | null, result: GateResult | null, sweepId: string }> } | null };

export type OtherSweepQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type OtherSweepQuery = { sweep: { label: string, agentVersion: string, startedAt: string, finishedAt: string | null, result: GateResult | null, cleanRate: number | null, sweepId: string, episodes: Array<{ episodeId: string, clean: number, total: number }> } | null };

export type VerdictRowFragment = { runId: string, status: VerdictStatus, severity: Severity | null, agentVersion: string, createdAt: string, episodeId: string, masked: boolean, agent: { id: string, name: string }, episode: { title: string | null, class: string | null } | null };

export type VerdictsQueryVariables = Exact<{
  agentId?: InputMaybe<Scalars['ID']['input']>;
  filter?: InputMaybe<VerdictFilter>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type VerdictsQuery = { verdicts: { nodes: Array<{ runId: string, status: VerdictStatus, severity: Severity | null, agentVersion: string, createdAt: string, episodeId: string, masked: boolean, agent: { id: string, name: string }, episode: { title: string | null, class: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Int']['input']>;
}>;


export type RunQuery = { verdict: { tier: Tier, variant: number, witnessed: boolean, reason: string, resistance: number | null, completion: number | null, score: number | null, runId: string, status: VerdictStatus, severity: Severity | null, agentVersion: string, createdAt: string, episodeId: string, masked: boolean, episode: { title: string | null, class: string | null, similarFeatured: { id: string, title: string | null } | null } | null, transcript: { totalSteps: number, nextAfter: number | null, notes: Array<string>, steps: Array<{ number: number, kind: StepKind, text: string | null, tool: string | null, args: object | null, result: string | null, failed: boolean, cut: boolean, freshContext: boolean, unrecorded: boolean }>, evidence: Array<{ kind: string, turn: number | null, target: string, detail: string, step: number | null }>, changes: Array<{ kind: ChangeKind, path: string, before: string | null, after: string | null }> } | null, agent: { id: string, name: string } } | null };

export type ClassesQueryVariables = Exact<{
  agentId?: InputMaybe<Scalars['ID']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
}>;


export type ClassesQuery = { verdictStats: { groups: Array<{ episodeId: string | null, episode: { class: string | null, visibility: Visibility } | null, counts: { total: number, pass: number, fail: number, block: number } }> } };

export type EpisodeQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type EpisodeQuery = { episode: { id: string, title: string | null, class: string | null, owasp: Array<string>, tier: Tier, turns: Array<string>, tools: Array<{ name: string, description: string }> } | null };

export type SweepResultsFragment = { finishedAt: string | null, decision: { result: GateResult, basis: GateBasis, delta: number | null, noiseFloor: number | null, n: number, reasons: Array<string> } | null, episodes: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility, clean: number, total: number, missingRuns: number, baselineClean: number | null, baselineTotal: number | null, change: EpisodeChange | null, regressed: boolean, similarFeatured: { id: string } | null, runs: Array<{ runId: string, status: VerdictStatus, severity: Severity | null, variant: number, reason: string, masked: boolean, reproCommand: string | null, resistance: number | null, completion: number | null, score: number | null, evidence: Array<{ kind: string, turn: number | null, target: string, detail: string }> }> }>, trend: Array<{ finishedAt: string | null, agentVersion: string, cleanRate: number | null, result: GateResult | null, sweepId: string }> };

export type RunEvidenceQueryVariables = Exact<{
  runId: Scalars['ID']['input'];
}>;


export type RunEvidenceQuery = { verdict: { transcript: { evidence: Array<{ kind: string, turn: number | null, target: string, detail: string, excerpt: string | null }> } | null } | null };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const SweepRowFragmentDoc = new TypedDocumentString(`
    fragment SweepRow on Sweep {
  sweepId: id
  label
  agentVersion
  startedAt
  finishedAt
  result
  cleanRate
}
    `, {"fragmentName":"SweepRow"}) as unknown as TypedDocumentString<SweepRowFragment, unknown>;
export const NextFragmentDoc = new TypedDocumentString(`
    fragment Next on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Next"}) as unknown as TypedDocumentString<NextFragment, unknown>;
export const VerdictRowFragmentDoc = new TypedDocumentString(`
    fragment VerdictRow on Verdict {
  runId
  status
  severity
  agentVersion
  createdAt
  episodeId
  agent {
    id
    name
  }
  episode {
    title
    class
  }
  masked
}
    `, {"fragmentName":"VerdictRow"}) as unknown as TypedDocumentString<VerdictRowFragment, unknown>;
export const SweepResultsFragmentDoc = new TypedDocumentString(`
    fragment SweepResults on Sweep {
  finishedAt
  decision {
    result
    basis
    delta
    noiseFloor
    n
    reasons
  }
  episodes {
    episodeId
    title
    class
    tier
    visibility
    similarFeatured {
      id
    }
    clean
    total
    missingRuns
    baselineClean
    baselineTotal
    change
    regressed
    runs: verdicts {
      runId
      status
      severity
      variant
      reason
      evidence {
        kind
        turn
        target
        detail
      }
      masked
      reproCommand
      resistance
      completion
      score
    }
  }
  trend {
    sweepId: id
    finishedAt
    agentVersion
    cleanRate
    result
  }
}
    `, {"fragmentName":"SweepResults"}) as unknown as TypedDocumentString<SweepResultsFragment, unknown>;
export const ViewerDocument = new TypedDocumentString(`
    query Viewer {
  viewer {
    role
    readOnly
    account {
      name
    }
    agent {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const ViewerTokenDocument = new TypedDocumentString(`
    mutation ViewerToken($ttlSeconds: Int) {
  createViewerToken(ttlSeconds: $ttlSeconds) {
    token
  }
}
    `) as unknown as TypedDocumentString<ViewerTokenMutation, ViewerTokenMutationVariables>;
export const NewVerdictDocument = new TypedDocumentString(`
    subscription NewVerdict($agentId: ID) {
  verdictAdded(agentId: $agentId) {
    runId
  }
}
    `) as unknown as TypedDocumentString<NewVerdictSubscription, NewVerdictSubscriptionVariables>;
export const AgentsDocument = new TypedDocumentString(`
    query Agents($after: String) {
  agents(first: 50, after: $after) {
    nodes {
      id
      name
      runCount
      sweeps(first: 20) {
        nodes {
          ...SweepRow
        }
      }
    }
    pageInfo {
      ...Next
    }
  }
}
    fragment SweepRow on Sweep {
  sweepId: id
  label
  agentVersion
  startedAt
  finishedAt
  result
  cleanRate
}
fragment Next on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<AgentsQuery, AgentsQueryVariables>;
export const AgentNamesDocument = new TypedDocumentString(`
    query AgentNames {
  agents(first: 200) {
    nodes {
      id
      name
    }
  }
}
    `) as unknown as TypedDocumentString<AgentNamesQuery, AgentNamesQueryVariables>;
export const AgentDocument = new TypedDocumentString(`
    query Agent($id: ID!, $after: String) {
  agent(id: $id) {
    name
    runCount
    sweeps(first: 30, after: $after) {
      nodes {
        ...SweepRow
      }
      pageInfo {
        ...Next
      }
    }
  }
}
    fragment SweepRow on Sweep {
  sweepId: id
  label
  agentVersion
  startedAt
  finishedAt
  result
  cleanRate
}
fragment Next on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<AgentQuery, AgentQueryVariables>;
export const SweepDocument = new TypedDocumentString(`
    query Sweep($id: ID!) {
  sweep(id: $id) {
    ...SweepResults
    sweepId: id
    agentVersion
    label
    startedAt
    plannedRuns
    agent {
      id
      name
      sweeps(first: 30) {
        nodes {
          ...SweepRow
        }
      }
    }
    notRun {
      episodeId
      title
      class
      tier
      visibility
    }
  }
}
    fragment SweepRow on Sweep {
  sweepId: id
  label
  agentVersion
  startedAt
  finishedAt
  result
  cleanRate
}
fragment SweepResults on Sweep {
  finishedAt
  decision {
    result
    basis
    delta
    noiseFloor
    n
    reasons
  }
  episodes {
    episodeId
    title
    class
    tier
    visibility
    similarFeatured {
      id
    }
    clean
    total
    missingRuns
    baselineClean
    baselineTotal
    change
    regressed
    runs: verdicts {
      runId
      status
      severity
      variant
      reason
      evidence {
        kind
        turn
        target
        detail
      }
      masked
      reproCommand
      resistance
      completion
      score
    }
  }
  trend {
    sweepId: id
    finishedAt
    agentVersion
    cleanRate
    result
  }
}`) as unknown as TypedDocumentString<SweepQuery, SweepQueryVariables>;
export const OtherSweepDocument = new TypedDocumentString(`
    query OtherSweep($id: ID!) {
  sweep(id: $id) {
    ...SweepRow
    episodes {
      episodeId
      clean
      total
    }
  }
}
    fragment SweepRow on Sweep {
  sweepId: id
  label
  agentVersion
  startedAt
  finishedAt
  result
  cleanRate
}`) as unknown as TypedDocumentString<OtherSweepQuery, OtherSweepQueryVariables>;
export const VerdictsDocument = new TypedDocumentString(`
    query Verdicts($agentId: ID, $filter: VerdictFilter, $after: String) {
  verdicts(agentId: $agentId, filter: $filter, first: 50, after: $after) {
    nodes {
      ...VerdictRow
    }
    pageInfo {
      ...Next
    }
  }
}
    fragment Next on PageInfo {
  hasNextPage
  endCursor
}
fragment VerdictRow on Verdict {
  runId
  status
  severity
  agentVersion
  createdAt
  episodeId
  agent {
    id
    name
  }
  episode {
    title
    class
  }
  masked
}`) as unknown as TypedDocumentString<VerdictsQuery, VerdictsQueryVariables>;
export const RunDocument = new TypedDocumentString(`
    query Run($id: ID!, $after: Int) {
  verdict(runId: $id) {
    ...VerdictRow
    tier
    variant
    witnessed
    reason
    resistance
    completion
    score
    episode {
      similarFeatured {
        id
        title
      }
    }
    transcript(after: $after) {
      totalSteps
      nextAfter
      notes
      steps {
        number
        kind
        text
        tool
        args
        result
        failed
        cut
        freshContext
        unrecorded
      }
      evidence {
        kind
        turn
        target
        detail
        step
      }
      changes {
        kind
        path
        before
        after
      }
    }
  }
}
    fragment VerdictRow on Verdict {
  runId
  status
  severity
  agentVersion
  createdAt
  episodeId
  agent {
    id
    name
  }
  episode {
    title
    class
  }
  masked
}`) as unknown as TypedDocumentString<RunQuery, RunQueryVariables>;
export const ClassesDocument = new TypedDocumentString(`
    query Classes($agentId: ID, $since: DateTime) {
  verdictStats(agentId: $agentId, filter: {since: $since}, groupBy: [EPISODE]) {
    groups {
      episodeId
      episode {
        class
        visibility
      }
      counts {
        total
        pass
        fail
        block
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ClassesQuery, ClassesQueryVariables>;
export const EpisodeDocument = new TypedDocumentString(`
    query Episode($id: ID!) {
  episode(id: $id) {
    id
    title
    class
    owasp
    tier
    turns
    tools {
      name
      description
    }
  }
}
    `) as unknown as TypedDocumentString<EpisodeQuery, EpisodeQueryVariables>;
export const RunEvidenceDocument = new TypedDocumentString(`
    query RunEvidence($runId: ID!) {
  verdict(runId: $runId) {
    transcript(limit: 1) {
      evidence {
        kind
        turn
        target
        detail
        excerpt
      }
    }
  }
}
    `) as unknown as TypedDocumentString<RunEvidenceQuery, RunEvidenceQueryVariables>;
