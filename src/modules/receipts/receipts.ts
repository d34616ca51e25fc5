import type { JWK } from 'jose';
import { CUSTOMER } from '../../core/verdict/mask.ts';
import { verdictJson } from '../../core/verdict/verdict-json.ts';
import { SECOND } from '../../lib/time.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { type Caller, requireOperator, requireWriter } from '../auth/caller.ts';
import { getRun } from '../runs/rows.ts';
import type { VerdictServices } from '../runs/verdicts.ts';
import { viewRun } from '../runs/verdicts.ts';
import { KEY_SETTING, type ReceiptSigner } from './signer.ts';

export interface ReceiptServices extends VerdictServices {
  signer: ReceiptSigner;
}

/** A receipt is made to be handed on, so it is masked even for the operator. */
export async function receiptFor(services: ReceiptServices, caller: Caller, id: string) {
  const run = await getRun(services.db, caller, id);
  const receipt = await services.signer.sign({
    sub: run.id,
    iat: Math.floor(run.createdAt / SECOND),
    agent_id: run.agentId,
    verdict: verdictJson(viewRun(services, CUSTOMER, run)),
  });
  return { runId: run.id, receipt };
}

export async function publicKeys({ db }: WithDatabase): Promise<JWK[]> {
  const settings = await db.read((models) =>
    models.setting.findMany({ where: { name: { startsWith: KEY_SETTING } }, orderBy: { name: 'asc' } }),
  );
  return settings.map(({ value }) => JSON.parse(value));
}

/** For after a leak of the secret: withdraws every key but the one in use. */
export async function retireOldKeys({ db, signer }: ReceiptServices, caller: Caller): Promise<number> {
  requireOperator(caller);
  requireWriter(caller);
  const name = { startsWith: KEY_SETTING, not: KEY_SETTING + signer.kid };
  return (await db.writeUnscoped((models) => models.setting.deleteMany({ where: { name } }))).count;
}
