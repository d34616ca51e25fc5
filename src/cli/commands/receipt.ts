import { route } from '../client/api.ts';
import { openApi } from '../client/session.ts';
import { type Format, printJson, say } from '../views/output.ts';

export async function receipt(runId: string, { json }: Format): Promise<void> {
  const reply = await openApi().get<{ receipt: string }>(route`/runs/${runId}/receipt`);
  if (json) printJson(reply);
  else say(reply.receipt);
}
