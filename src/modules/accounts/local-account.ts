import type { Logger } from 'pino';
import { readCredentials, updateCredentials } from '../../lib/data-dir.ts';
import type { Database } from '../../storage/database.ts';
import { newKey } from '../auth/keys.ts';
import { insertAccount } from './accounts.ts';
import { UNMETERED } from './plans.ts';
import type { LocalAccount } from './services.ts';

const SETTING = 'local-account';

/** The account that an embedded server makes on its first start. */
export async function openLocalAccount(db: Database, dataDir: string, log: Logger): Promise<LocalAccount> {
  const setting =
    (await db.read((models) => models.setting.findUnique({ where: { name: SETTING } }))) ??
    (await db.writeUnscoped(async (models) => {
      // The key reaches the file first: a crash in between must not leave an account that nobody can open.
      const key = readCredentials(dataDir).owner_key ?? newKey(null);
      updateCredentials(dataDir, { owner_key: key });
      const fields = { name: 'Local', planId: UNMETERED.id, subscriptionStatus: 'active' };
      const { account } = await insertAccount(
        models,
        { role: 'operator', account: null, agentId: null },
        fields,
        key,
      );
      return models.setting.create({ data: { name: SETTING, value: account.id } });
    }));
  return {
    id: setting.value,
    saveOwnerKey(key) {
      try {
        updateCredentials(dataDir, { owner_key: key });
      } catch (error) {
        // The rotation has committed, so the caller must still be shown the key.
        log.error({ err: error }, 'The new owner key could not be saved to the credentials file');
      }
    },
  };
}
