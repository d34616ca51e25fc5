import type { VerdictJson } from '../../core/verdict/verdict-json.ts';
import { CliError, EXIT } from '../cli-error.ts';
import { route } from '../client/api.ts';
import { openApi } from '../client/session.ts';
import { type Format, printJson, say } from '../views/output.ts';
import { verdictLines } from '../views/verdict.ts';

interface Reproduced {
  verdict: VerdictJson;
  deterministic_match: boolean | null;
}

const CONCLUSIONS = {
  true: 'Reproduced: this is the stored verdict.',
  false: 'Mismatch: this is not the stored verdict.',
  null: "Not compared: the episode has changed since the run (spec_changed). This is today's verdict.",
};

export async function repro(
  runId: string | undefined,
  options: Format & { findingId?: string },
): Promise<void> {
  const ids = new Set([runId, options.findingId].flatMap((id) => id?.replace(/^VD-/, '') || []));
  const [id] = ids;
  if (!id || ids.size > 1) {
    throw new CliError('Name one run: ironhide repro <run_id>, or ironhide repro --finding-id VD-<run_id>');
  }
  const reply = await openApi().post<Reproduced>(route`/repro/${id}`);
  if (reply.deterministic_match === false) process.exitCode = EXIT.failed;
  if (options.json) return printJson(reply);
  say(
    ...verdictLines({ ...reply.verdict, repro_command: null }),
    CONCLUSIONS[`${reply.deterministic_match}`],
  );
}
