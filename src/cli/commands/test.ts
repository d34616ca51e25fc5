import { EXIT_CODES } from '../../core/gate/decision.ts';
import { undecided } from '../../core/reports/from-graphql.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { isRecord } from '../../lib/json.ts';
import { plural, shellWord } from '../../lib/wording.ts';
import { asCliError, CliError, EXIT } from '../cli-error.ts';
import type { Api } from '../client/api.ts';
import { ViewerDocument } from '../client/operations.generated.ts';
import { openRunner, type RunnerOptions } from '../client/session.ts';
import { finishSweep, type SweepTerms, startSweep, withExcerpts } from '../client/sweeps.ts';
import { type ReportPaths, reportFiles, reserveReports, writeReports } from '../files/report-files.ts';
import { catchInterruption } from '../runner/interruption.ts';
import type { ExecOptions } from '../runner/live-run.ts';
import { withSecretsNamed } from '../runner/secrets.ts';
import { playSweep } from '../runner/sweep-runs.ts';
import { printGateLine } from '../views/gate-line.ts';
import { type Format, note, printJson, say } from '../views/output.ts';
import { printSweep } from '../views/sweep.ts';
import { reportOf, type SweepSoFar, testedAll, undecidedReport } from '../views/sweep-report.ts';

interface TestOptions extends Format, RunnerOptions, ExecOptions, ReportPaths, Omit<SweepTerms, 'agentId'> {
  episode?: string[];
  concurrency: number;
}

const notStarted = ({
  agent = 'unknown',
  agentVersion = 'unknown',
  label = 'default',
}: TestOptions): SweepSoFar => ({
  agentName: agent,
  played: [],
  sweep: {
    sweepId: 'none',
    agentVersion,
    label,
    startedAt: new Date().toISOString(),
    samples: 0,
    episodes: [],
    notRun: [],
    baselineEpisodes: null,
  },
});

/** They go into reports, so a secret in the command stands as its variable's name. */
const runOptionsOf = ({ exec, agent }: TestOptions) =>
  ['--exec', withSecretsNamed(exec, process.env), ...(agent ? ['--agent', agent] : [])]
    .map(shellWord)
    .join(' ');

async function requireMasking(api: Api): Promise<void> {
  const { viewer } = await api.graphql(ViewerDocument);
  if (viewer.role !== 'OPERATOR') return;
  throw new CliError('Reports are masked, and the operator key is not. Use an owner key or an agent key.');
}

/** Keeps `soFar` up to date, so that what was seen before a failure is still reported. */
async function sweepAndDecide(options: TestOptions, soFar: SweepSoFar): Promise<SweepReport> {
  const stop = catchInterruption(() => printGateLine(undecided('interrupted'), options));
  reserveReports(options, undecidedReport(soFar, new CliError('The sweep did not finish.', 'interrupted')));
  const { api, agent } = await openRunner(options);
  soFar.agentName = agent.name;
  if (reportFiles(options).length > 0) await requireMasking(api);

  const { agentVersion, label, pack, samples, blockOn, advisory, recordBaseline } = options;
  const terms = { agentVersion, label, pack, samples, blockOn, advisory, recordBaseline };
  const episodeIds = options.episode?.flatMap((ids) => ids.split(','));
  const sweep = await startSweep(api, { ...terms, agentId: agent.id, episodeIds });
  Object.assign(soFar, { sweep, serverUrl: api.url, runOptions: runOptionsOf(options) });
  note(
    `Testing ${agent.name} ${sweep.agentVersion}: ${plural(sweep.episodes.length, 'episode')}, ${plural(sweep.samples, 'sample')} each (${sweep.sweepId})`,
  );
  if (sweep.baselineEpisodes === null && !recordBaseline) {
    note(
      `The label "${sweep.label}" has no baseline, so this sweep cannot pass. To record one, add --record-baseline.`,
    );
  }

  // A sweep that stops early is left to expire. Finished, it could pass, or be a baseline, with runs missing.
  await playSweep(api, sweep, options, { played: soFar.played, stop });
  return withExcerpts(api, reportOf(soFar, await finishSweep(api, sweep.sweepId)));
}

/** The spelling of every other command's JSON. */
const snakeCase = (value: unknown): unknown => {
  if (Array.isArray(value)) return value.map(snakeCase);
  if (!isRecord(value)) return value;
  const rename = (key: string) => key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), snakeCase(item)]));
};

export async function test(options: TestOptions): Promise<void> {
  const soFar = notStarted(options);
  const report = await sweepAndDecide(options, soFar).catch((error) =>
    undecidedReport(soFar, asCliError(error)),
  );
  const { decision } = report;
  const complete = testedAll(soFar, report, options.episode !== undefined);
  const problems = writeReports(options, report, complete);
  if (options.sarif && !complete)
    note('No SARIF file was written: it would close the alerts of episodes that were not tested.');

  if (options.json) {
    printJson(snakeCase(report));
    note(...decision.reasons);
  } else {
    printSweep(report);
    if (decision.basis === 'baseline_refused') say('  To use a saved owner key, add --owner.');
    const files = reportFiles(options).flatMap(({ kind, file }) =>
      kind !== 'sarif' || complete ? file : [],
    );
    say(...(files.length > 0 && problems.length === 0 ? [`  Reports: ${files.join(', ')}`] : []), '');
  }
  const untold = problems.filter((problem) => !decision.reasons.includes(problem));
  if (untold.length > 0) note(...untold);
  printGateLine(decision, options);
  if (problems.length > 0) process.exitCode = EXIT_CODES[decision.result] || EXIT.error;
}
