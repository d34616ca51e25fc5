import { ApiError } from '../../lib/errors.ts';
import type { Config } from '../../server/config.ts';
import type { Caller } from '../auth/caller.ts';

export function requireServedContract({ contracts }: Config, contract: string): void {
  if (contracts.includes(contract)) return;
  throw new ApiError(
    'contract_unavailable',
    `Contract ${contract} is not served here. Served: ${contracts.join(', ')}.`,
  );
}

export function requireChoosableContract(config: Config, caller: Caller, contract: string): void {
  if (contract === 'v1' && caller.role !== 'operator') {
    throw new ApiError('contract_v1_retired', 'Contract v1 is retired for customers. Use v2.');
  }
  requireServedContract(config, contract);
}
