import { LIMITS } from '../../../lib/limits.ts';
import { findAccount } from '../../../modules/accounts/accounts.ts';
import { selectAgent } from '../../../modules/agents/agents.ts';
import type { Caller } from '../../../modules/auth/caller.ts';
import { createViewerToken, DEFAULT_VIEWER_SECONDS } from '../../../modules/auth/viewer-tokens.ts';
import { builder } from '../builder.ts';
import { AccountType } from './account.ts';
import { AgentType } from './agent.ts';
import { RoleEnum } from './enums.ts';

const ViewerType = builder.objectRef<Caller>('Viewer').implement({
  description: 'Whoever is asking.',
  fields: (t) => ({
    role: t.expose('role', {
      type: RoleEnum,
      description: 'The kind of key, or of the key that minted the token.',
    }),
    readOnly: t.exposeBoolean('readOnly', { description: 'True for a viewer token.' }),
    account: t.prismaField({
      type: AccountType,
      nullable: true,
      description: 'Null for the operator.',
      resolve: (query, caller, _args, { session }) =>
        caller.account && findAccount(session.services, caller, caller.account.id, query),
    }),
    agent: t.prismaField({
      type: AgentType,
      nullable: true,
      description: "Set for an agent's key.",
      resolve: (query, caller, _args, { session }) =>
        caller.agentId ? selectAgent(session.services, caller, caller.agentId, query) : null,
    }),
  }),
});

const ViewerTokenPayload = builder
  .objectRef<{ token: string; expiresAt: Date }>('ViewerTokenPayload')
  .implement({
    description: 'A credential that is safe to give to a browser.',
    fields: (t) => ({
      token: t.expose('token', { type: 'JWT', description: 'Send it as `Authorization: Bearer <token>`.' }),
      expiresAt: t.expose('expiresAt', { type: 'DateTime', description: 'When it stops working.' }),
    }),
  });

builder.queryField('viewer', (t) =>
  t.field({
    type: ViewerType,
    description: 'Who the credential stands for.',
    resolve: (_root, _args, { session }) => session.caller,
  }),
);

builder.mutationField('createViewerToken', (t) =>
  t.field({
    type: ViewerTokenPayload,
    nullable: true,
    description: "Mints a short-lived token that reads what the caller's key reads, and dies with that key.",
    args: {
      ttlSeconds: t.arg.int({
        description: `Its lifetime: ${DEFAULT_VIEWER_SECONDS} by default, and at most ${LIMITS.viewerTokenSeconds}.`,
      }),
    },
    resolve: (_root, args, { session }) => createViewerToken(session.services, session.caller, args),
  }),
);
