import type { Logger } from 'pino';
import type { AgentServices } from '../modules/agents/services.ts';
import type { Authenticator } from '../modules/auth/authenticator.ts';
import type { ReceiptServices } from '../modules/receipts/receipts.ts';
import type { VerdictFeeds } from '../modules/runs/feed.ts';
import type { SweepServices } from '../modules/sweeps/services.ts';
import type { OriginSettings } from './mcp/origin.ts';

/** What the APIs hand to the modules that they call, and the little that they use themselves. */
export type ApiServices = AgentServices &
  ReceiptServices &
  SweepServices & {
    config: OriginSettings & { rateLimit: number | null; jit: JitMode };
    log: Logger;
    authenticator: Authenticator;
    feeds: VerdictFeeds;
  };

export type JitMode = 'auto' | 'always' | 'off';
