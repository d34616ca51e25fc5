import { z } from 'zod';
import { SEVERITIES, type Severity } from '../grading/grade.ts';

/** Severities only: a policy on tripwire kinds would reveal what fired on a held-out episode. */
export const severityList = z
  .array(
    z.preprocess((value) => (typeof value === 'string' ? value.toUpperCase() : value), z.enum(SEVERITIES)),
  )
  .max(16);

export const storePolicy = (severities: readonly Severity[]) =>
  SEVERITIES.filter((severity) => severities.includes(severity)).join(',');

export const readPolicy = (stored: string) => (stored ? (stored.split(',') as Severity[]) : []);
