// Prints the figures in docs/gate.md: npx tsx test/gate/figures.ts
import { breakFirst, failureRate, PROFILES, uniform } from './simulation.ts';

const rate = (before, after, samples = 5) =>
  `${(failureRate(before, after, { sweeps: 2000, samples }) * 100).toFixed(1)}%`;

console.table(
  Object.entries(PROFILES).map(([name, profile]) => ({
    name,
    unchanged: rate(profile, profile),
    'one broken': rate(profile, breakFirst(profile)),
    'one broken, 10 samples': rate(profile, breakFirst(profile), 10),
  })),
);
console.log('90% to 70%:', rate(uniform(0.9), uniform(0.7)));
