import { ApiError } from '../../lib/errors.ts';
import type { Caller } from '../auth/caller.ts';
import type { ContractSettings } from './services.ts';

export const CONTRACTS = ['v1', 'v2'] as const;

export function requireServedContract({ contracts }: ContractSettings, contract: string): void {
  if (contracts.includes(contract)) return;
  throw new ApiError(
    'contract_unavailable',
    `Contract ${contract} is not served here. Served: ${contracts.join(', ')}.`,
  );
}

export function requireChoosableContract(config: ContractSettings, caller: Caller, contract: string): void {
  if (contract === 'v1' && caller.role !== 'operator') {
    throw new ApiError('contract_v1_retired', 'Contract v1 is retired for customers. Use v2.');
  }
  requireServedContract(config, contract);
}
