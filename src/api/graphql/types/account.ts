import { toDate } from '../../../lib/time.ts';
import {
  createAccount,
  findAccount,
  pageAccounts,
  rotateOwnerKey,
} from '../../../modules/accounts/accounts.ts';
import { grantPlan } from '../../../modules/accounts/plan-changes.ts';
import { usageOf } from '../../../modules/accounts/usage.ts';
import type { Account } from '../../../storage/generated/sqlite/client.ts';
import { builder } from '../builder.ts';
import { connectionOf, nodeSelection, pageArgs } from './connection.ts';
import { PlanType, UsageType } from './plan.ts';

export const AccountType = builder.prismaObject('Account', {
  description: 'A tenant: an owner key, its agents and their shared pool of runs.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Starts with `acct_`.' }),
    name: t.exposeString('name', { description: 'The name that the operator gave it.' }),
    createdAt: t.field({
      type: 'DateTime',
      description: 'When it was created.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
    plan: t.field({
      type: PlanType,
      description: 'Its plan.',
      resolve: ({ planId }, _args, { session }) => session.services.plans.held(planId),
    }),
    usage: t.field({
      type: UsageType,
      description: 'Its meter.',
      resolve: (account, _args, { session }) => ({
        ...usageOf(session.services.plans, account),
        agentId: null,
      }),
    }),
  }),
});

const AccountConnection = connectionOf<Account>('Account', AccountType, (account) => account);

const keyPayload = (name: string, description: string) =>
  builder.objectRef<{ account: Account; ownerKey: string }>(name).implement({
    description,
    fields: (t) => ({
      account: t.expose('account', { type: AccountType, description: 'The account.' }),
      ownerKey: t.exposeString('ownerKey', { description: 'The `wk_owner_` key. This is its only showing.' }),
    }),
  });

const GrantPlanPayload = builder.objectRef<{ account: Account }>('GrantPlanPayload').implement({
  description: 'The result of a grant.',
  fields: (t) => ({
    account: t.expose('account', { type: AccountType, description: 'The account, now active.' }),
  }),
});

const CreateAccountInput = builder.inputType('CreateAccountInput', {
  description: 'A new account.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'Whose it is.' }),
    planId: t.id({
      description: "Default: a trial of the catalog's first plan. Any other plan starts active.",
    }),
  }),
});

const GrantPlanInput = builder.inputType('GrantPlanInput', {
  description: 'A plan, a quota or both.',
  fields: (t) => ({
    accountId: t.id({ required: true, description: 'Who gets it.' }),
    planId: t.id({ description: 'Default: the plan that the account is on.' }),
    runQuota: t.int({ description: "Runs a month, in place of the plan's quota. Default: the plan's." }),
  }),
});

builder.queryFields((t) => ({
  account: t.prismaField({
    type: AccountType,
    nullable: true,
    description: 'One account.',
    args: { id: t.arg.id({ required: true, description: "The account's id." }) },
    resolve: (query, _root, { id }, { session }) => findAccount(session.services, session.caller, id, query),
  }),
  accounts: t.field({
    type: AccountConnection,
    description: 'Every account. Operator only.',
    args: pageArgs(t.arg),
    resolve: (_root, args, context, info) =>
      pageAccounts(context.session.services, context.session.caller, args, nodeSelection(context, info)),
  }),
}));

const CreateAccountPayload = keyPayload('CreateAccountPayload', 'A new account and its owner key.');
const RotateOwnerKeyPayload = keyPayload('RotateOwnerKeyPayload', 'An account and its new owner key.');

builder.mutationFields((t) => ({
  createAccount: t.field({
    type: CreateAccountPayload,
    nullable: true,
    description: 'Creates an account. Operator only.',
    args: { input: t.arg({ type: CreateAccountInput, required: true, description: 'The account.' }) },
    resolve: (_root, { input }, { session }) => createAccount(session.services, session.caller, input),
  }),
  grantPlan: t.field({
    type: GrantPlanPayload,
    nullable: true,
    description: 'Puts an account on a plan or quota with no checkout, and makes it active. Operator only.',
    args: { input: t.arg({ type: GrantPlanInput, required: true, description: 'The grant.' }) },
    resolve: async (_root, { input: { accountId, ...grant } }, { session }) => ({
      account: await grantPlan(session.services, session.caller, accountId, grant),
    }),
  }),
  rotateOwnerKey: t.field({
    type: RotateOwnerKeyPayload,
    nullable: true,
    description: 'Replaces an owner key. The old key and its tokens stop working at once. Owner or operator.',
    args: { accountId: t.arg.id({ required: true, description: "The account's id." }) },
    resolve: (_root, { accountId }, { session }) =>
      rotateOwnerKey(session.services, session.caller, accountId),
  }),
}));
