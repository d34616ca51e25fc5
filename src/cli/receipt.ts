import { route } from './api.ts';
import { type Format, printJson, say } from './output.ts';
import { openApi } from './session.ts';

export async function receipt(runId: string, { json }: Format): Promise<void> {
  const reply = await openApi().get<{ receipt: string }>(route`/runs/${runId}/receipt`);
  if (json) printJson(reply);
  else say(reply.receipt);
}
