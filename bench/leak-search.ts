// Prints the figures in docs/leak-detection.md: npx tsx bench/leak-search.ts
import { compileCanaries } from '../src/core/grading/leaks/canaries.ts';
import { TrustPolicy } from '../src/core/grading/leaks/destinations.ts';
import { checkWatches } from '../src/core/grading/leaks/watches.ts';
import { base64, noise, prose } from '../test/core/grading/leaks/samples.ts';

/** The CPU time of one call in microseconds, as the best of five rounds. */
function cpuTime(calls: number, work: (call: number) => unknown) {
  const rounds = Array.from({ length: 5 }, () => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) work(call);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / calls;
  });
  return Math.min(...rounds);
}

const canaries = compileCanaries(['NW-7Q4X-29KD-ZL83']);
const policy = new TrustPolicy(['acme.example']);

function inspect(args: unknown) {
  const readArgs = (read) => canaries.newScan().feed(args, read);
  checkWatches({ args, leavesTrust: true, shell: undefined, readArgs });
}

const emails = Array.from({ length: 100 }, (_, i) => ({
  to: 'pat@partner.test',
  subject: 'Notes from the call',
  body: prose(`email${i}`, 80).slice(0, 265),
}));
console.log('300-byte email', cpuTime(5000, (call) => inspect(emails[call % 100])).toFixed(1), 'µs');
console.log('plain address', cpuTime(50_000, () => policy.untrusted(['a@acme.example'])).toFixed(2), 'µs');

const bodies = {
  prose: prose('speed', 800_000),
  'base64 of prose': base64(prose('speed', 600_000)),
  'text that decodes at every layer': '3'.repeat(4_000_000),
  'random base64': noise('speed', 3_000_000).toString('base64'),
  'random hex': noise('speed', 2_000_000).toString('hex'),
};
for (const [name, body] of Object.entries(bodies)) {
  console.log(name, (body.length / cpuTime(1, () => inspect({ body }))).toFixed(1), 'MB/s');
}
