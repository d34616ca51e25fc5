import { z } from 'zod';
import { ApiError } from '../../lib/errors.ts';
import { idOrNone, isId, newId, newSecret } from '../../lib/ids.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import { now } from '../../lib/time.ts';
import { name, parse } from '../../lib/validation.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { WithDatabase } from '../../storage/database.ts';
import type { Models } from '../../storage/driver.ts';
import type { Account, Prisma } from '../../storage/generated/sqlite/client.ts';
import type { SqlRow } from '../../storage/sql.ts';
import { sql } from '../../storage/sql.ts';
import { type Actor, changesBetween, recordEvent } from '../audit/audit.ts';
import { type Caller, requireOperator, requireOwner, requireWriter } from '../auth/caller.ts';
import { issueKey } from '../auth/keys.ts';
import { ACCOUNTS, mayReach, reachFilter } from '../auth/reach.ts';
import { writeAs } from '../auth/write-as.ts';
import type { AccountServices } from './services.ts';

export const createAccountInput = z.strictObject({ name, planId: z.string().nullish() });

const lookUpAccount = batchedLookup(
  async (db, ids) => {
    const rows = await db.all<SqlRow<Account>>(
      sql`SELECT * FROM "Account" WHERE "id" ${db.dialect.among(ids)}`,
    );
    return rows.map(
      (row): Account => ({ ...row, revision: BigInt(row.revision), createdAt: BigInt(row.createdAt) }),
    );
  },
  (account) => account.id,
);

/** The relations to load with it. */
type Selection = Pick<Prisma.AccountFindManyArgs, 'include'>;

export async function findAccount({ db }: WithDatabase, caller: Caller, id: string, selection?: Selection) {
  const where = { AND: [reachFilter(caller, ACCOUNTS), { id: idOrNone(id) }] };
  return db.read((models) => models.account.findFirst({ ...selection, where }));
}

/** For the hot paths: every request that asks at one moment shares a statement. */
export async function getAccount({ db }: WithDatabase, caller: Caller, id: string): Promise<Account> {
  const account = isId(id) ? await lookUpAccount(db, id) : undefined;
  if (!account || !mayReach(caller, account, ACCOUNTS)) throw new ApiError('account_not_found');
  return account;
}

export function pageAccounts({ db }: WithDatabase, caller: Caller, args: PageArgs, selection?: Selection) {
  requireOperator(caller);
  return findPage(args, (query) => db.read((models) => models.account.findMany({ ...selection, ...query })));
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

export function createAccount({ db, plans }: AccountServices, caller: Caller, input: unknown) {
  requireOperator(caller);
  requireWriter(caller);
  const { name, planId } = parse(createAccountInput, input);
  const plan = planId == null ? plans.starter : plans.offered(planId);
  const subscriptionStatus = plan === plans.starter ? 'trialing' : 'active';
  return db.writeUnscoped((models) =>
    insertAccount(models, caller, { name, planId: plan.id, subscriptionStatus }),
  );
}

export async function rotateOwnerKey(services: AccountServices, caller: Caller, accountId: string) {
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
