import { z } from 'zod';
import { ApiError } from '../../lib/errors.ts';
import { isId, newId, newSecret } from '../../lib/ids.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import { now } from '../../lib/time.ts';
import { name, parse } from '../../lib/validation.ts';
import type { Services } from '../../server/services.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import type { Models } from '../../storage/driver.ts';
import type { Account } from '../../storage/generated/sqlite/client.ts';
import { sql } from '../../storage/sql.ts';
import { type Actor, changesBetween, recordEvent } from '../audit/audit.ts';
import { type Caller, requireOperator, requireOwner, requireWriter } from '../auth/caller.ts';
import { issueKey } from '../auth/keys.ts';
import { writeAs } from '../auth/write-as.ts';

export const createAccountInput = z.strictObject({ name, planId: z.string().nullish() });

export const accountLookup = (db: Database) =>
  batchedLookup(
    (ids) => db.all<Account>(sql`SELECT * FROM "Account" WHERE "id" ${db.dialect.among(ids)}`),
    (account) => account.id,
  );

export async function findAccount(services: Services, caller: Caller, id: string): Promise<Account | null> {
  if (!isId(id) || (caller.account && caller.account.id !== id)) return null;
  return (await services.lookUpAccount(id)) ?? null;
}

export async function getAccount(services: Services, caller: Caller, id: string): Promise<Account> {
  const account = await findAccount(services, caller, id);
  if (!account) throw new ApiError('account_not_found');
  return account;
}

export function pageAccounts({ db }: Services, caller: Caller, args: PageArgs) {
  requireOperator(caller);
  return findPage(args, (query) => db.read((models) => models.account.findMany(query)));
}

type NewAccount = Pick<Account, 'name' | 'planId' | 'subscriptionStatus'>;

export async function insertAccount(models: Models, actor: Actor, fields: NewAccount, key?: string) {
  const time = now();
  const account = await models.account.create({
    data: { ...fields, id: newId('acct'), aliasSalt: newSecret(), revision: time, createdAt: time },
  });
  const accountId = account.id;
  await recordEvent(models, time, actor, {
    accountId,
    action: 'ACCOUNT_CREATED',
    changes: changesBetween({}, fields),
  });
  return { account, ownerKey: await issueKey(models, { accountId, agentId: null }, key) };
}

export function createAccount({ db, plans }: Services, caller: Caller, input: unknown) {
  requireOperator(caller);
  requireWriter(caller);
  const { name, planId } = parse(createAccountInput, input);
  const plan = planId == null ? plans.starter : plans.offered(planId);
  const subscriptionStatus = plan === plans.starter ? 'trialing' : 'active';
  return db.writeUnscoped((models) =>
    insertAccount(models, caller, { name, planId: plan.id, subscriptionStatus }),
  );
}

export async function rotateOwnerKey(services: Services, caller: Caller, accountId: string) {
  requireWriter(caller);
  const account = await getAccount(services, caller, accountId);
  requireOwner(caller, 'rotate the owner key');
  const ownerKey = await writeAs(services.db, caller, accountId, async (models, time) => {
    await recordEvent(models, time, caller, { accountId, action: 'OWNER_KEY_ROTATED' });
    return issueKey(models, { accountId, agentId: null });
  });
  if (accountId === services.localAccount?.id) services.localAccount.saveOwnerKey(ownerKey);
  return { account, ownerKey };
}
