import { newSecret, sha256 } from '../../lib/ids.ts';
import type { Models } from '../../storage/driver.ts';

/** Whose key it is: an agent's or, with no agent, the account owner's. */
interface Holder {
  accountId: string;
  agentId: string | null;
}

export const newKey = (agentId: string | null) => newSecret(agentId ? 'wk_live_' : 'wk_owner_');

export const revokeKey = (models: Models, holder: Holder) => models.apiKey.deleteMany({ where: holder });

/** Replaces the holder's key. Only its hash is stored, so the return value is its one showing. */
export async function issueKey(
  models: Models,
  holder: Holder,
  key = newKey(holder.agentId),
): Promise<string> {
  await revokeKey(models, holder);
  await models.apiKey.create({ data: { ...holder, hash: sha256(key) } });
  return key;
}
