import { ApiError } from '../../lib/errors.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import type { WithDatabase } from '../../storage/database.ts';
import type { Prisma } from '../../storage/generated/sqlite/client.ts';
import type { Caller } from '../auth/caller.ts';
import { OF_AN_ACCOUNT, packsOf, reachFilter } from '../auth/reach.ts';
import { packCalled } from '../catalog/pack-catalog.ts';

/** The relations to load with it. */
type Selection = Pick<Prisma.PackFindManyArgs, 'include'>;

const reachable = ({ account }: Caller) => (account ? packsOf(account.id) : {});

/** An account never learns who else has been given a pack. */
export const visibleGrants = (caller: Caller) => ({
  where: reachFilter(caller, OF_AN_ACCOUNT),
  orderBy: { accountId: 'asc' as const },
});

/** Takes a name or an id. */
export function selectPack({ db }: WithDatabase, caller: Caller, pack: string, selection?: Selection) {
  return db.read((models) =>
    models.pack.findFirst({ ...selection, where: packCalled(caller.account?.id, pack) }),
  );
}

export async function getPack(services: WithDatabase, caller: Caller, pack: string) {
  const found = await selectPack(services, caller, pack);
  if (!found) throw new ApiError('pack_not_found');
  return found;
}

export function listPacks({ db }: WithDatabase, caller: Caller) {
  return db.read((models) =>
    models.pack.findMany({
      where: reachable(caller),
      include: { grants: visibleGrants(caller) },
      orderBy: [{ name: 'asc' }, { id: 'asc' }],
    }),
  );
}

export function pagePacks({ db }: WithDatabase, caller: Caller, args: PageArgs, selection?: Selection) {
  return findPage(args, ({ where, ...query }) =>
    db.read((models) =>
      models.pack.findMany({ ...selection, ...query, where: { AND: [reachable(caller), where] } }),
    ),
  );
}
