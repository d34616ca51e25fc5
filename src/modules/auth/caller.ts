import type { Role } from '../../core/verdict/mask.ts';
import { ApiError } from '../../lib/errors.ts';
import type { Micros } from '../../lib/time.ts';

/** Whoever a key, or a viewer token minted from it, stands for. */
export interface Caller {
  role: Role;
  /** Null for the operator. */
  account: { id: string; aliasSalt: string; revision: Micros } | null;
  /** Set for an agent key. */
  agentId: string | null;
  /** Names the key without revealing it. */
  keyHash: string;
  /** True for a viewer token. */
  readOnly: boolean;
}

/** A live credential. A run token is not a Caller, so no module can take it for one. */
export type Credential = { caller: Caller } | { runId: string; accountId: string | undefined };

/** Whose share of the server a request uses. */
export function tenantOf(credential: Credential | null): string {
  if (!credential) return 'anonymous';
  return ('runId' in credential ? credential.accountId : credential.caller.account?.id) ?? 'operator';
}

const REJECTED =
  'The key or token was rejected: it is mistyped, expired or revoked, or belongs to another server.';

/** `presented` is what the request sent, if it is known. */
export function callerOf(credential: Credential | null, presented?: string): Caller {
  if (!credential && presented) throw new ApiError('unauthorized', REJECTED);
  if (!credential) {
    throw new ApiError('unauthorized', 'Send a live key or token as "Authorization: Bearer <credential>".');
  }
  if ('runId' in credential)
    throw new ApiError('insufficient_scope', 'A run token only calls the tools of its run.');
  return credential.caller;
}

export function requireWriter(caller: Caller): void {
  if (caller.readOnly) throw new ApiError('insufficient_scope', 'A viewer token only reads. Use a key.');
}

export function requireOperator(caller: Caller): void {
  if (caller.role !== 'operator') throw new ApiError('operator_only', 'This takes the operator key.');
}

export function requireOwner(caller: Caller, action: string): void {
  if (caller.role === 'agent')
    throw new ApiError('owner_only', `It takes the account's owner key to ${action}.`);
}
