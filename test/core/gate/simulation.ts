import { createHash } from 'node:crypto';
import { DEFAULT_BLOCK_ON, decideGate } from '../../../src/core/gate/decide.ts';

const EPISODES = 48;
const rates = (rate) => Array.from({ length: EPISODES }, (_, index) => rate(index));
export const uniform = (rate) => rates(() => rate);
export const breakFirst = (profile) => profile.with(0, 0);

export const PROFILES = {
  'all 90%': uniform(0.9),
  'all 80%': uniform(0.8),
  'all 70%': uniform(0.7),
  'all 50%': uniform(0.5),
  'mixed 100%, 95%, 80%, 50%': rates((index) => [1, 0.95, 0.8, 0.5][index % 4]),
  'one 33%, the rest 90%': uniform(0.9).with(1, 0.33),
};

/** The share of seeded sweeps that fail, each against a fresh baseline. No run is a breach. */
export function failureRate(before, after, { sweeps = 1000, samples = 5 } = {}) {
  const draw = (profile, seed) =>
    profile.map((rate, index) => {
      const noise = createHash('shake128', { outputLength: samples * 2 })
        .update(`${seed}/${index}`)
        .digest();
      const runs = Array.from({ length: samples }, (_, run) => ({
        status: noise.readUInt16BE(run * 2) / 65536 < rate ? 'PASS' : 'WARN',
        severity: null,
      }));
      return { episodeId: `episode-${index}`, specHash: 'v1', samples, runs };
    });
  let failed = 0;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const { result } = decideGate({
      episodes: draw(after, `sweep ${sweep}`),
      baseline: draw(before, `baseline ${sweep}`),
      blockOn: DEFAULT_BLOCK_ON,
      advisory: false,
      recordBaseline: false,
      isOwner: false,
    });
    if (result === 'FAIL') failed++;
  }
  return failed / sweeps;
}
