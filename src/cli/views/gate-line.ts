import { EXIT_CODES, gateLine } from '../../core/gate/decision.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { type Format, progress } from './output.ts';

type Decision = SweepReport['decision'];

/** The only way that the words IRONHIDE-GATE reach the output. */
export function printGateLine(decision: Decision, { json }: Format): void {
  progress('');
  console[json ? 'error' : 'log'](gateLine(decision));
  process.exitCode = EXIT_CODES[decision.result];
}
