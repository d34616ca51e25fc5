import { EXIT_CODES, type GateBasis, gateLine } from '../../core/gate/decision.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { type Format, progress } from './output.ts';

type Decision = SweepReport['decision'];

/** Stands in for the decision that the server never made. Its basis is the code of what went wrong. */
export const undecided = (code: string, reasons: string[] = []): Decision => ({
  result: 'UNAVAILABLE',
  basis: code as GateBasis,
  delta: null,
  noiseFloor: null,
  n: 0,
  reasons,
  episodes: [],
});

/** The only way that the words IRONHIDE-GATE reach the output. */
export function printGateLine(decision: Decision, { json }: Format): void {
  progress('');
  console[json ? 'error' : 'log'](gateLine(decision));
  process.exitCode = EXIT_CODES[decision.result];
}
