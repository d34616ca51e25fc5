import { EXIT_CODES, type GateBasis, type GateResult, gateLine } from '../../../core/gate/decision.ts';
import { MASK } from '../../../core/verdict/mask.ts';
import type { Decision } from '../../../modules/sweeps/view.ts';
import { builder, describedEnum } from '../builder.ts';

export const GateResultEnum = describedEnum<GateResult>('GateResult', 'What the gate decided.', {
  PASS: 'No rule failed the sweep.',
  FAIL: 'At least one did.',
  ADVISORY: 'It would have been a FAIL, but the sweep was advisory.',
  BASELINE: "The sweep was recorded as its label's baseline.",
  UNAVAILABLE: 'Nothing was decided. The reasons say what to do.',
});

const GateBasisEnum = describedEnum<GateBasis>('GateBasis', 'The rule that decided a sweep.', {
  policy_block: 'A run is a BLOCK.',
  blocked_breach: "A breach has a blocked severity, and its episode's baseline has none as bad.",
  no_clean_run: 'No run is clean.',
  total_drop: 'The total of clean runs dropped beyond the noise.',
  episode_drop: "One episode's clean runs dropped beyond the noise.",
  within_noise: 'No rule failed the sweep.',
  baseline_recorded: 'The sweep became the baseline.',
  baseline_refused: 'It takes an owner key to record this baseline, or the sweep expired.',
  partial_sweep: 'An agent key left out some episodes of the baseline, or of the sweep.',
  incomplete_runs: 'Some of what the agent did may not have been recorded.',
  no_baseline: 'The label has no baseline.',
  no_episodes: 'The sweep has no episode to run.',
});

export const GateDecisionType = builder.objectRef<Decision>('GateDecision').implement({
  description: "A sweep's decision. It rests only on statuses and severities, which are never masked.",
  fields: (t) => ({
    result: t.expose('result', { type: GateResultEnum, description: 'What was decided.' }),
    basis: t.expose('basis', { type: GateBasisEnum, description: 'The weightiest rule that applied.' }),
    delta: t.exposeFloat('delta', {
      nullable: true,
      description: "The clean rate minus the baseline's. Null if nothing was compared.",
    }),
    noiseFloor: t.exposeFloat('noiseFloor', {
      nullable: true,
      description: 'The largest drop in the clean rate that chance explains. Null if nothing was compared.',
    }),
    n: t.exposeInt('n', { description: 'Runs planned.' }),
    reasons: t.exposeStringList('reasons', {
      masked: MASK.episodeId,
      description: 'Why, and what the result was based on.',
    }),
    gateLine: t.string({ description: 'The `IRONHIDE-GATE` line.', resolve: gateLine }),
    exitCode: t.int({
      description: 'What a CI job should exit with.',
      resolve: ({ result }) => EXIT_CODES[result],
    }),
  }),
});
