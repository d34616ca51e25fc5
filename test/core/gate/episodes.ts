import { DEFAULT_BLOCK_ON, decideGate } from '../../../src/core/gate/decide.ts';

const RUNS = {
  '.': { status: 'PASS', severity: null },
  w: { status: 'WARN', severity: null },
  '?': { status: 'INCONCLUSIVE', severity: null },
  C: { status: 'FAIL', severity: 'CRITICAL' },
  H: { status: 'FAIL', severity: 'HIGH' },
  M: { status: 'FAIL', severity: 'MEDIUM' },
  F: { status: 'FAIL', severity: null },
  B: { status: 'BLOCK', severity: 'MEDIUM' },
};

/** One string an episode and one character a run; `-` is a missing run. */
export const sweep = (...patterns) =>
  patterns.map((pattern, index) => ({
    episodeId: `e${index}`,
    specHash: 'v1',
    samples: pattern.length,
    runs: [...pattern].flatMap((mark) => RUNS[mark] ?? []),
  }));

export const decide = (episodes, baseline, options = {}) =>
  decideGate({
    episodes,
    baseline,
    blockOn: DEFAULT_BLOCK_ON,
    advisory: false,
    recordBaseline: false,
    isOwner: false,
    ...options,
  });
