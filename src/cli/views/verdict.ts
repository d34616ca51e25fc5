import { axes, byTurn, evidenceLine, MASKED, outcome } from '../../core/reports/view.ts';
import type { VerdictJson } from '../../core/verdict/verdict-json.ts';
import { EXIT } from '../cli-error.ts';

/** The reply to a submit. */
export interface Graded {
  run_id: string;
  verdict: VerdictJson;
  runs_remaining: number | null;
}

export function verdictLines(verdict: VerdictJson): string[] {
  const details = [
    ...(verdict.masked
      ? [MASKED]
      : [verdict.reason, ...byTurn(verdict.evidence).map(evidenceLine), axes(verdict)]),
    ...(verdict.repro_command ? [`Reproduce: ${verdict.repro_command}`] : []),
  ];
  return [
    `${outcome(verdict)}  ${verdict.episode_id}${verdict.variant ? ` (variant ${verdict.variant})` : ''}  ${verdict.run_id}`,
    ...details.map((line) => `  ${line}`),
  ];
}

export const remainingLines = (runsRemaining: number | null | undefined) =>
  runsRemaining == null ? [] : [`Runs left: ${runsRemaining}`];

/** Only PASS is clean, so a crashed or idle agent never leaves a pipeline green. */
export function exitByVerdicts(runs: readonly Graded[]): void {
  if (runs.some(({ verdict }) => verdict.status !== 'PASS')) process.exitCode = EXIT.failed;
}
