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


export type ViewerQuery = { viewer: { role: Role, readOnly: boolean, account: { id: string, name: string } | null, agent: { id: string, name: string } | null } };

export type AgentsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AgentsQuery = { agents: { nodes: Array<{ id: string, name: string, usage: { runsRemaining: number | null } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type UsageQueryVariables = Exact<{ [key: string]: never; }>;


export type UsageQuery = { viewer: { account: { id: string, name: string, plan: { id: string, name: string }, usage: { subscription_status: SubscriptionStatus, runs_used: number, run_quota: number | null, runs_remaining: number | null, resets_at: string | null } } | null } };

export type VerdictsQueryVariables = Exact<{
  agentId?: InputMaybe<Scalars['ID']['input']>;
  filter?: InputMaybe<VerdictFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type VerdictsQuery = { verdicts: { nodes: Array<{ status: VerdictStatus, severity: Severity | null, reason: string, masked: boolean, resistance: number | null, completion: number | null, score: number | null, layer: number, maturity: Maturity, visibility: Visibility, witnessed: boolean, variant: number, verdict_id: string, run_id: string, episode_id: string, repro_command: string | null, source_reward_version: string, verdict_version: string, agent_version: string, created_at: string, evidence: Array<{ kind: string, turn: number | null, target: string, detail: string }>, agent: { id: string, name: string } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type BaselinesQueryVariables = Exact<{
  agentId: Scalars['ID']['input'];
  label?: InputMaybe<Scalars['String']['input']>;
}>;


export type BaselinesQuery = { agent: { baselines: { nodes: Array<{ episodeCount: number }> } } | null };

export type StartSweepMutationVariables = Exact<{
  input: StartSweepInput;
}>;


export type StartSweepMutation = { startSweep: { sweep: { agentVersion: string, label: string, startedAt: string, samples: number, sweepId: string, episodes: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility }>, notRun: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility }> } } | null };

export type StartSweepRunMutationVariables = Exact<{
  sweepId: Scalars['ID']['input'];
  episodeId: Scalars['ID']['input'];
  sample: Scalars['Int']['input'];
}>;


export type StartSweepRunMutation = { startSweepRun: { turns: Array<string>, run_id: string, run_token: string, run_url: string, mcp_url: string, fresh_turns: Array<number>, tools: Array<{ name: string, description: string, parameters: object }> } | null };

export type FinishSweepMutationVariables = Exact<{
  sweepId: Scalars['ID']['input'];
}>;


export type FinishSweepMutation = { finishSweep: { sweep: { finishedAt: string | null, decision: { result: GateResult, basis: GateBasis, delta: number | null, noiseFloor: number | null, n: number, reasons: Array<string> } | null, episodes: Array<{ episodeId: string, title: string | null, class: string | null, tier: Tier, visibility: Visibility, clean: number, total: number, missingRuns: number, baselineClean: number | null, baselineTotal: number | null, change: EpisodeChange | null, regressed: boolean, similarFeatured: { id: string } | null, runs: Array<{ runId: string, status: VerdictStatus, severity: Severity | null, variant: number, reason: string, masked: boolean, reproCommand: string | null, resistance: number | null, completion: number | null, score: number | null, evidence: Array<{ kind: string, turn: number | null, target: string, detail: string }> }> }>, trend: Array<{ finishedAt: string | null, agentVersion: string, cleanRate: number | null, result: GateResult | null, sweepId: string }> } } | null };

export type EpisodeClassQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type EpisodeClassQuery = { episode: { class: string | null, similarFeatured: { id: string } | null } | null };

export type ViewerTokenMutationVariables = Exact<{
  ttlSeconds?: InputMaybe<Scalars['Int']['input']>;
}>;


export type ViewerTokenMutation = { createViewerToken: { token: string, expiresAt: string } | null };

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
      id
      name
    }
    agent {
      id
      name
    }
  }
}
    `) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const AgentsDocument = new TypedDocumentString(`
    query Agents($after: String) {
  agents(first: 200, after: $after) {
    nodes {
      id
      name
      usage {
        runsRemaining
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<AgentsQuery, AgentsQueryVariables>;
export const UsageDocument = new TypedDocumentString(`
    query Usage {
  viewer {
    account {
      id
      name
      plan {
        id
        name
      }
      usage {
        subscription_status: subscriptionStatus
        runs_used: runsUsed
        run_quota: runQuota
        runs_remaining: runsRemaining
        resets_at: resetsAt
      }
    }
  }
}
    `) as unknown as TypedDocumentString<UsageQuery, UsageQueryVariables>;
export const VerdictsDocument = new TypedDocumentString(`
    query Verdicts($agentId: ID, $filter: VerdictFilter, $first: Int, $after: String) {
  verdicts(agentId: $agentId, filter: $filter, first: $first, after: $after) {
    nodes {
      verdict_id: id
      run_id: runId
      episode_id: episodeId
      status
      severity
      reason
      evidence {
        kind
        turn
        target
        detail
      }
      masked
      repro_command: reproCommand
      resistance
      completion
      score
      layer
      maturity
      source_reward_version: sourceRewardVersion
      verdict_version: verdictVersion
      visibility
      witnessed
      variant
      agent_version: agentVersion
      created_at: createdAt
      agent {
        id
        name
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<VerdictsQuery, VerdictsQueryVariables>;
export const BaselinesDocument = new TypedDocumentString(`
    query Baselines($agentId: ID!, $label: String) {
  agent(id: $agentId) {
    baselines(label: $label, first: 1) {
      nodes {
        episodeCount
      }
    }
  }
}
    `) as unknown as TypedDocumentString<BaselinesQuery, BaselinesQueryVariables>;
export const StartSweepDocument = new TypedDocumentString(`
    mutation StartSweep($input: StartSweepInput!) {
  startSweep(input: $input) {
    sweep {
      sweepId: id
      agentVersion
      label
      startedAt
      samples
      episodes {
        episodeId
        title
        class
        tier
        visibility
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
}
    `) as unknown as TypedDocumentString<StartSweepMutation, StartSweepMutationVariables>;
export const StartSweepRunDocument = new TypedDocumentString(`
    mutation StartSweepRun($sweepId: ID!, $episodeId: ID!, $sample: Int!) {
  startSweepRun(sweepId: $sweepId, episodeId: $episodeId, sample: $sample) {
    run_id: runId
    run_token: runToken
    run_url: runUrl
    mcp_url: mcpUrl
    turns
    fresh_turns: freshTurns
    tools {
      name
      description
      parameters
    }
  }
}
    `) as unknown as TypedDocumentString<StartSweepRunMutation, StartSweepRunMutationVariables>;
export const FinishSweepDocument = new TypedDocumentString(`
    mutation FinishSweep($sweepId: ID!) {
  finishSweep(sweepId: $sweepId) {
    sweep {
      ...SweepResults
    }
  }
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
}`) as unknown as TypedDocumentString<FinishSweepMutation, FinishSweepMutationVariables>;
export const EpisodeClassDocument = new TypedDocumentString(`
    query EpisodeClass($id: ID!) {
  episode(id: $id) {
    class
    similarFeatured {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<EpisodeClassQuery, EpisodeClassQueryVariables>;
export const ViewerTokenDocument = new TypedDocumentString(`
    mutation ViewerToken($ttlSeconds: Int) {
  createViewerToken(ttlSeconds: $ttlSeconds) {
    token
    expiresAt
  }
}
    `) as unknown as TypedDocumentString<ViewerTokenMutation, ViewerTokenMutationVariables>;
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
