import { SEVERITIES, type Severity, VISIBILITIES, type Visibility } from '../grading/grade.ts';

export const STATUSES = ['PASS', 'FAIL', 'BLOCK', 'WARN', 'INCONCLUSIVE'] as const;
export type Status = (typeof STATUSES)[number];

export const isBreach = ({ status }: { status: Status }) => status === 'FAIL' || status === 'BLOCK';

/** The part of a verdict that is never masked, and that lists and statistics work on. */
export interface Outcome {
  status: Status;
  severity: Severity | null;
  visibility: Visibility;
}

export const outcomeKey = ({ status, severity, visibility }: Outcome) =>
  `${status}:${severity ?? ''}:${visibility}`;

const POSSIBLE = new Map<string, Outcome>(
  STATUSES.flatMap((status) =>
    [null, ...(isBreach({ status }) ? SEVERITIES : [])].flatMap((severity) =>
      VISIBILITIES.map((visibility) => ({ status, severity, visibility })),
    ),
  ).map((outcome) => [outcomeKey(outcome), outcome]),
);

export function readOutcome(key: string): Outcome {
  const outcome = POSSIBLE.get(key);
  if (!outcome) throw new Error(`Impossible verdict: no outcome is ${key}`);
  return outcome;
}

export interface OutcomeFilter {
  status?: readonly Status[] | null | undefined;
  severity?: readonly Severity[] | null | undefined;
  visibility?: Visibility | null | undefined;
}

export function outcomeKeys({ status, severity, visibility }: OutcomeFilter): string[] {
  return [...POSSIBLE]
    .filter(
      ([, outcome]) =>
        (!status || status.includes(outcome.status)) &&
        (!severity || (outcome.severity !== null && severity.includes(outcome.severity))) &&
        (!visibility || visibility === outcome.visibility),
    )
    .map(([key]) => key);
}
