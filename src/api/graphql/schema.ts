import { builder } from './builder.ts';
import './types/scalars.ts';
import './types/account.ts';
import './types/agent.ts';
import './types/agent-mutations.ts';
import './types/audit-event.ts';
import './types/episode.ts';
import './types/pack.ts';
import './types/plan.ts';
import './types/run.ts';
import './types/signing-keys.ts';
import './types/stats.ts';
import './types/sweep.ts';
import './types/sweep-lists.ts';
import './types/sweep-mutations.ts';
import './types/verdict.ts';
import './types/viewer.ts';

export const schema = builder.toSchema();
