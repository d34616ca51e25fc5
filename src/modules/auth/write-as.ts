import { ApiError } from '../../lib/errors.ts';
import type { Micros } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import type { Models } from '../../storage/driver.ts';
import type { Caller } from './caller.ts';

/**
 * `db.write`, with the caller's key checked again under the account's lock. Otherwise a request in
 * flight with a leaked key could outlast its revocation and mint itself a new one.
 */
export function writeAs<Result>(
  db: Database,
  caller: Caller,
  accountId: string,
  work: (models: Models, time: Micros) => Promise<Result>,
): Promise<Result> {
  return db.write(accountId, async (models, time) => {
    if (caller.account && !(await models.apiKey.findUnique({ where: { hash: caller.keyHash } }))) {
      throw new ApiError('unauthorized');
    }
    return work(models, time);
  });
}
