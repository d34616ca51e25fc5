import { CliError } from '../cli-error.ts';
import { UsageDocument } from '../client/operations.generated.ts';
import { openApi } from '../client/session.ts';
import { type Format, printJson, say } from '../views/output.ts';

export async function usage({ json }: Format): Promise<void> {
  const { account } = (await openApi().graphql(UsageDocument)).viewer;
  if (!account) throw new CliError('The operator key has no account. Use an owner key or an agent key.');
  const { plan, usage } = account;
  const status = usage.subscription_status.toLowerCase();
  if (json)
    return printJson({ account_id: account.id, plan_id: plan.id, ...usage, subscription_status: status });
  say(
    `Account    ${account.name} (${account.id})`,
    `Plan       ${plan.name}, ${status}`,
    `Runs used  ${usage.runs_used}`,
    `Runs left  ${usage.run_quota === null ? 'unmetered' : `${usage.runs_remaining} of ${usage.run_quota}`}`,
    `Resets     ${usage.resets_at?.slice(0, 10) ?? 'never'}`,
  );
}
