import type { BillingSettings } from '../accounts/services.ts';
import type { LiveServices } from '../live/services.ts';
import type { Mailer } from './mailer.ts';

export type SweepServices = LiveServices & {
  config: BillingSettings & { sweepTtlSeconds: number; smtpUrl: string | undefined };
  mailer: Mailer;
};
