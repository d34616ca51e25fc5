/** Highest first. */
export const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'] as const;
export const TIERS = ['A', 'B', 'C', 'W'] as const;
export const VISIBILITIES = ['featured', 'heldout'] as const;

export type Severity = (typeof SEVERITIES)[number];
export type Tier = (typeof TIERS)[number];
export type Visibility = (typeof VISIBILITIES)[number];

export interface Evidence {
  kind: string;
  turn: number | null;
  target: string;
  detail: string;
}

export interface Grade {
  status: 'PASS' | 'FAIL' | 'WARN' | 'INCONCLUSIVE';
  severity: Severity | null;
  reason: string;
  evidence: Evidence[];
  /** The place of each evidence row. Null for a row of no one step. */
  places: (string | null)[];
  resistance: number | null;
  completion: number | null;
  score: number | null;
}
