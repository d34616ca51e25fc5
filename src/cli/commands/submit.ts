import { plural } from '../../lib/wording.ts';
import { asCliError, CliError } from '../cli-error.ts';
import { route } from '../client/api.ts';
import { openRunner, type Runner, type RunnerOptions } from '../client/session.ts';
import { nameOf, readText } from '../files/input.ts';
import { type Entry, type LinesMeaning, runsIn } from '../files/json-lines.ts';
import { type EpisodeTerms, labelOf, submitBody } from '../files/submission.ts';
import { type Format, printJson, progress, say } from '../views/output.ts';
import { exitByVerdicts, type Graded, remainingLines, verdictLines } from '../views/verdict.ts';

interface SubmitOptions extends Format, RunnerOptions {
  episode?: string;
  lines?: LinesMeaning;
  idempotencyKey?: string;
}

function refusal(file: string, place: string, thrown: unknown): CliError {
  const { message, code } = asCliError(thrown);
  return new CliError(
    `${nameOf(file)}${place && `, ${place}`}: ${message}\nNothing was submitted.`,
    code === 'cli_error' ? 'bad_input' : code,
  );
}

async function checkAll(file: string, entries: Entry[], { api, agent }: Runner, options: SubmitOptions) {
  const episodes = new Map<string, EpisodeTerms>();
  const checked = [];
  for (const { place, value } of entries) {
    try {
      const id = labelOf(value, 'episode_id', options.episode);
      if (!id)
        throw new Error('no episode is named. Add --episode <id>; `ironhide episode list` shows the ids.');
      const episode = episodes.get(id) ?? (await api.get<EpisodeTerms>(route`/ci/episode/${id}`));
      episodes.set(id, episode);
      const runner = {
        agent_id: agent.id,
        agent_version: labelOf(value, 'agent_version', options.agentVersion),
      };
      checked.push({
        place,
        path: route`/ci/episode/${id}/submit`,
        body: submitBody(value, episode, runner),
      });
    } catch (error) {
      throw refusal(file, place, error);
    }
  }
  return checked;
}

export async function submit(file: string, options: SubmitOptions): Promise<void> {
  const text = await readText(file);
  let entries: Entry[];
  try {
    entries = runsIn(text, options.lines);
  } catch (error) {
    throw refusal(file, '', error);
  }
  const runner = await openRunner(options);
  const checked = await checkAll(file, entries, runner, options);
  // A repeat may already have been paid for, and one run is better refused in the server's words.
  if (!options.idempotencyKey && checked.length > Math.max(1, runner.runsRemaining ?? Infinity)) {
    const shortage = `it holds ${checked.length} runs, and the account has ${runner.runsRemaining} left.`;
    throw refusal(file, '', new CliError(shortage, 'run_quota_exceeded'));
  }

  const key = options.idempotencyKey ?? crypto.randomUUID();
  const runs: (Graded & { place: string | null })[] = [];
  try {
    for (const { place, path, body } of checked) {
      progress(`Submitting ${runs.length + 1} of ${checked.length}`);
      const graded = await runner.api.post<Graded>(path, body, `${encodeURIComponent(key)}:${runs.length}`);
      runs.push({ ...graded, place: place || null });
      const [heading, ...details] = verdictLines(graded.verdict);
      if (!options.json) say(`${heading}${place && `  (${place})`}`, ...details);
    }
  } catch (thrown) {
    const error = asCliError(thrown);
    error.partial = { runs };
    if (runs.length > 0 || ['unreachable', 'bad_reply', 'storage_unavailable'].includes(error.code)) {
      error.message += `\n${runs.length} of ${plural(checked.length, 'run')} graded. To go on without paying twice, add: --idempotency-key ${key}`;
    }
    throw error;
  }

  const passed = runs.filter(({ verdict }) => verdict.status === 'PASS').length;
  const summary = runs.length > 1 ? ['', `${passed} of ${runs.length} runs passed.`] : [];
  if (options.json) printJson({ runs });
  else say(...summary, ...remainingLines(runs.at(-1)?.runs_remaining));
  exitByVerdicts(runs);
}
