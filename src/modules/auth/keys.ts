import { newSecret, sha256 } from '../../lib/ids.ts';
import type { Models } from '../../storage/driver.ts';
import type { Prisma } from '../../storage/generated/sqlite/client.ts';

/** Whose key it is: an agent's or, with no agent, the account owner's. */
interface Holder {
  accountId: string;
  agentId: string | null;
}

export const newKey = (agentId: string | null) => newSecret(agentId ? 'wk_live_' : 'wk_owner_');

/** Makes open runs remember a credential, so that a call refused for it is still known as their agent's. */
export async function rememberCredential(models: Models, runs: Prisma.LiveRunWhereInput, hash: string) {
  const where = { ...runs, NOT: { credentials: { contains: hash } } };
  for (const { id, credentials } of await models.liveRun.findMany({ where })) {
    await models.liveRun.updateMany({ where: { id }, data: { credentials: `${credentials} ${hash}` } });
  }
}

export async function revokeKey(models: Models, holder: Holder): Promise<void> {
  const { accountId, agentId } = holder;
  for (const { hash } of await models.apiKey.findMany({ where: holder })) {
    await rememberCredential(models, { accountId, ...(agentId && { agentId }) }, hash);
  }
  await models.apiKey.deleteMany({ where: holder });
}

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
