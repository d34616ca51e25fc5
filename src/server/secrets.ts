import { readCredentials, updateCredentials } from '../lib/data-dir.ts';
import { newSecret } from '../lib/ids.ts';
import type { Config } from './config.ts';

/** The configured secrets. An embedded server generates, and keeps, any that are unset. */
export function resolveSecrets({ operatorKey, secret, dataDir }: Config) {
  if (operatorKey && secret) return { operatorKey, secret };
  const stored = readCredentials(dataDir);
  const secrets = {
    operatorKey: operatorKey ?? stored.operator_key ?? newSecret('wk_operator_'),
    secret: secret ?? stored.secret ?? newSecret(),
  };
  updateCredentials(dataDir, {
    ...(!operatorKey && { operator_key: secrets.operatorKey }),
    ...(!secret && { secret: secrets.secret }),
  });
  return secrets;
}
