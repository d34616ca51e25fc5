import type { PlanCatalog } from '../accounts/plans.ts';
import type { Tokens } from '../auth/tokens.ts';
import type { RunServices } from '../runs/services.ts';
import type { Witness } from './witness.ts';
import type { LiveWorlds } from './worlds.ts';

export type LiveServices = RunServices & {
  config: { runTtlSeconds: number };
  plans: PlanCatalog;
  tokens: Tokens;
  witness: Witness;
  worlds: LiveWorlds;
};
