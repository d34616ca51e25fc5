import type { AccountServices } from '../accounts/services.ts';

export interface ContractSettings {
  contracts: string[];
}

export type AgentServices = AccountServices & { config: ContractSettings };
