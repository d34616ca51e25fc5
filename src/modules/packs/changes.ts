import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { ApiError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { now } from '../../lib/time.ts';
import { name, parse } from '../../lib/validation.ts';
import { type Database, nextRevision, raiseRevision, type WithDatabase } from '../../storage/database.ts';
import type { Models } from '../../storage/driver.ts';
import type { Pack } from '../../storage/generated/sqlite/client.ts';
import { getAccount } from '../accounts/accounts.ts';
import { type AuditAction, type Changes, recordEvent } from '../audit/audit.ts';
import { type Caller, requireOperator, requireOwner, requireWriter } from '../auth/caller.ts';
import { packsOf } from '../auth/reach.ts';
import { writeAs } from '../auth/write-as.ts';
import { visibilityOf } from '../catalog/pack-catalog.ts';
import { packName } from '../catalog/pack-episode.ts';
import type { GradingPool } from '../grading/grading-pool.ts';
import { getPack } from './packs.ts';

const path = name.refine(
  (text) => /\.ya?ml$/i.test(text) && text.split('/').every((step) => /^[^.\\][^\\]*$/.test(step)),
  'must be a .yaml or .yml file inside the pack, with / between folders and no name that starts with a dot',
);

export const pushInput = z.strictObject({
  name: packName,
  files: z
    .array(z.strictObject({ path, text: z.string() }))
    .min(1)
    .max(LIMITS.packFiles)
    .refine(
      (files) => new Set(files.map((file) => file.path)).size === files.length,
      'must not repeat a path',
    ),
});

export const giveInput = z.strictObject({ accountId: z.string() });

type PackKey = Pick<Pack, 'id' | 'accountId'>;

/** Parts are written a few at a time, so that other requests get their turn. */
const PARTS_PER_WRITE = 100;

/** Runs `work` under the lock of the pack's account or, for the operator's pack, of its row. */
function writePack<Result>(
  db: Database,
  caller: Caller,
  { id, accountId }: PackKey,
  work: (models: Models, before: Pack | null) => Promise<Result>,
) {
  async function locked(models: Models) {
    await models.pack.updateMany({ where: { id }, data: { episodeCount: { increment: 0 } } });
    return work(models, await models.pack.findUnique({ where: { id } }));
  }
  return accountId ? writeAs(db, caller, accountId, locked) : db.writeUnscoped(locked);
}

async function holdersOf(models: Models, { id, accountId }: PackKey): Promise<string[]> {
  if (accountId) return [accountId];
  const grants = await models.packGrant.findMany({ where: { packId: id }, orderBy: { accountId: 'asc' } });
  return grants.map((grant) => grant.accountId);
}

/** Retires each account's cached replies, and notes the change in its audit trail. */
async function tell(
  models: Models,
  caller: Caller,
  accountIds: string[],
  action: AuditAction,
  from: Pack | null,
  to: Pack | null,
) {
  const changes: Changes = {
    name: { from: from?.name ?? null, to: to?.name ?? null },
    episodeCount: { from: from?.episodeCount ?? null, to: to?.episodeCount ?? null },
  };
  for (const accountId of accountIds) {
    await recordEvent(models, await raiseRevision(models, accountId), caller, { accountId, action, changes });
  }
}

/** An account knows its own packs and those that it was given by name alone. Call it under the account's lock. */
async function requireFreeName(models: Models, accountId: string, name: string) {
  if (!(await models.pack.count({ where: { name, ...packsOf(accountId) } }))) return;
  throw new ApiError(
    'name_taken',
    `The account already has a pack named ${name}, of its own or from the operator.`,
  );
}

/** Stores a pack whole, in place of any that the caller has by that name. The operator's is held out. */
export async function pushPack(
  { db, grading }: WithDatabase & { grading: GradingPool },
  caller: Caller,
  input: unknown,
): Promise<Pack> {
  requireWriter(caller);
  requireOwner(caller, 'push a pack');
  const { name, files } = parse(pushInput, input);
  const accountId = caller.account?.id ?? null;
  const id = `pck_${sha256(`${accountId} ${name}`).slice(0, 32)}`;
  const read = await grading.readPack(accountId ?? '', {
    id,
    files,
    visibility: visibilityOf({ accountId }),
  });
  if ('problems' in read) throw new ApiError('invalid_pack', read.problems.join('\n'));

  return writePack(db, caller, { id, accountId }, async (models, before) => {
    if (accountId && !before) {
      await requireFreeName(models, accountId, name);
      if ((await models.pack.count({ where: { accountId } })) >= LIMITS.packsPerAccount) {
        throw new ApiError(
          'too_many_packs',
          `An account has at most ${LIMITS.packsPerAccount} packs. Remove one first.`,
        );
      }
    }
    const pushed = { episodeCount: read.episodeCount, pushedAt: nextRevision(Number(before?.pushedAt ?? 0)) };
    const pack = await models.pack.upsert({
      where: { id },
      create: { id, accountId, name, createdAt: now(), ...pushed },
      update: pushed,
    });
    await models.packPart.deleteMany({ where: { packId: id } });
    const parts = Array.from(read.parts, ([key, json]) => ({ packId: id, key, json }));
    while (parts.length > 0) {
      await models.packPart.createMany({ data: parts.splice(0, PARTS_PER_WRITE) });
      await setImmediate();
    }
    await tell(models, caller, await holdersOf(models, pack), 'PACK_PUSHED', before, pack);
    return pack;
  });
}

/** Its runs stay, with the versions of the episodes that they met. */
export async function removePack(services: WithDatabase, caller: Caller, called: string): Promise<Pack> {
  requireWriter(caller);
  requireOwner(caller, 'remove a pack');
  const found = await getPack(services, caller, called);
  if (!found.accountId) requireOperator(caller);
  return writePack(services.db, caller, found, async (models, pack) => {
    if (!pack) throw new ApiError('pack_not_found');
    await tell(models, caller, await holdersOf(models, pack), 'PACK_REMOVED', pack, null);
    await models.packGrant.deleteMany({ where: { packId: pack.id } });
    await models.packPart.deleteMany({ where: { packId: pack.id } });
    return models.pack.delete({ where: { id: pack.id } });
  });
}

/** Gives one of the operator's packs to an account, or takes it back. Repeating either changes nothing. */
export async function setGrant(
  services: WithDatabase,
  caller: Caller,
  called: string,
  input: unknown,
  given: boolean,
): Promise<Pack> {
  requireOperator(caller);
  requireWriter(caller);
  const found = await getPack(services, caller, called);
  if (found.accountId) throw new ApiError('pack_not_found', "Only the operator's own packs can be given.");
  const { id: accountId } = await getAccount(services, caller, parse(giveInput, input).accountId);
  return writePack(services.db, caller, found, async (models, pack) => {
    if (!pack) throw new ApiError('pack_not_found');
    const grant = { packId: pack.id, accountId };
    if (given === (await models.packGrant.count({ where: grant })) > 0) return pack;
    if (given) {
      await tell(models, caller, [accountId], 'PACK_GIVEN', null, pack);
      await requireFreeName(models, accountId, pack.name);
      await models.packGrant.create({ data: grant });
    } else {
      await tell(models, caller, [accountId], 'PACK_WITHDRAWN', pack, null);
      await models.packGrant.deleteMany({ where: grant });
    }
    return pack;
  });
}
