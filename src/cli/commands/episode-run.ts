import { quoted } from '../../core/reports/text.ts';
import { route } from '../client/api.ts';
import { openRunner, type RunnerOptions } from '../client/session.ts';
import { heldOutLines } from '../client/transcripts.ts';
import { catchInterruption } from '../runner/interruption.ts';
import { type ExecOptions, playRun, type StartedRun, type Turn } from '../runner/live-run.ts';
import { type Format, note, printJson, progress, say } from '../views/output.ts';
import { exitByVerdicts, remainingLines, verdictLines } from '../views/verdict.ts';

function showTurn({ prompt, reply, stderr }: Turn): void {
  const logged = stderr.trim() ? ['Its standard error:', ...quoted(stderr)] : [];
  note('User:', ...quoted(prompt), 'Agent:', ...quoted(reply), ...logged, '');
}

export async function runEpisode(
  episodeId: string,
  options: Format & RunnerOptions & ExecOptions & { verbose?: boolean; variant?: number },
): Promise<void> {
  const { api, agent } = await openRunner(options);
  const { signal } = catchInterruption();
  const run = await api.post<StartedRun>(route`/ci/episode/${episodeId}/start`, {
    agent_id: agent.id,
    agent_version: options.agentVersion,
    variant: options.variant,
  });

  let turnsDone = 0;
  const showProgress = () =>
    progress(
      turnsDone < run.turns.length ? `${episodeId}: turn ${turnsDone + 1} of ${run.turns.length}` : '',
    );
  showProgress();
  const played = await playRun(api, episodeId, run, {
    ...options,
    signal,
    onTurn(turn) {
      if (options.verbose) showTurn(turn);
      turnsDone += 1;
      showProgress();
    },
  });

  const { cut_short: cutShort } = played;
  if (cutShort)
    note(
      `The run was cut short: the agent ${cutShort.reason}.`,
      ...(options.verbose ? [] : quoted(cutShort.stderr)),
    );
  if (played.transcript_error) note(`A transcript could not be read (${played.transcript_error})`);
  if (options.json) printJson(played);
  else {
    const { verdict } = played;
    const more = verdict.masked
      ? await heldOutLines(api, verdict)
      : [`  To read it: ironhide verdicts ${verdict.run_id}`];
    say(...verdictLines(verdict), ...more, ...remainingLines(played.runs_remaining));
  }
  exitByVerdicts([played]);
}
