import type { Database } from '../../storage/database.ts';
import type { PlanCatalog } from './plans.ts';

export interface LocalAccount {
  id: string;
  saveOwnerKey(key: string): void;
}

export interface BillingSettings {
  checkoutUrl: string | undefined;
}

export interface AccountServices {
  db: Database;
  plans: PlanCatalog;
  config: BillingSettings;
  /** The account that an embedded server makes for itself. */
  localAccount: LocalAccount | null;
}
