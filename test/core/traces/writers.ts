import { FRAMEWORK_WRITERS } from './framework-writers.ts';
import { LOG_WRITERS } from './log-writers.ts';
import { PROVIDER_WRITERS } from './provider-writers.ts';

/** One behaviour, as each producer would write it. Every one reads back with each call in its own turn. */
export const WRITERS = { ...PROVIDER_WRITERS, ...FRAMEWORK_WRITERS, ...LOG_WRITERS };
