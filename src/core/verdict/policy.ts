import { z } from 'zod';
import { SEVERITIES, type Severity } from '../grading/grade.ts';

const SPELLINGS = [...SEVERITIES, ...SEVERITIES.map((severity) => severity.toLowerCase())];

/** Severities only: a policy on tripwire kinds would reveal what fired on a held-out episode. */
export const severityList = z
  .array(
    z
      .enum(SPELLINGS, `must be one of ${SEVERITIES.join(', ')}`)
      .transform((severity) => severity.toUpperCase() as Severity),
  )
  .max(16);

export const storePolicy = (severities: readonly Severity[]) =>
  SEVERITIES.filter((severity) => severities.includes(severity)).join(',');

export const readPolicy = (stored: string) => (stored ? (stored.split(',') as Severity[]) : []);
