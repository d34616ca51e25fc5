import type { Crash } from '../../core/reports/report.ts';
import { CliError } from '../cli-error.ts';
import { type Api, route } from '../client/api.ts';
import type { Graded } from '../views/verdict.ts';
import { execute } from './exec.ts';
import { withoutSecrets, withSecretsNamed } from './secrets.ts';
import { Transcripts } from './transcripts.ts';

/** For all the replies of a run. Even if JSON escapes every byte, they fit in one request. */
const REPLY_BYTES = 2 ** 20;
const STDERR_LINES = 10;
const BODY_REFUSALS = ['payload_too_large', 'bad_reply'];

export interface ExecOptions {
  exec: string;
  timeout: number;
}

/** The reply to a start. */
export interface StartedRun {
  run_id: string;
  run_token: string;
  run_url: string;
  mcp_url: string;
  turns: string[];
  fresh_turns: number[];
  tools: unknown[];
}

export interface Turn {
  prompt: string;
  reply: string;
  stderr: string;
}

export interface Played extends Graded {
  /** Why the agent did not get to the end, and the last that it wrote to standard error. */
  cut_short: Crash | null;
  /** Why a transcript that the agent wrote could not be sent. */
  transcript_error: string | null;
}

interface Play extends ExecOptions {
  signal: AbortSignal;
  onTurn?(turn: Turn): void;
}

const lastLines = (text: string) => text.trimEnd().split(/\r?\n/).slice(-STDERR_LINES).join('\n');

async function converse(run: StartedRun, { exec, timeout, signal, onTurn }: Play, transcripts: Transcripts) {
  const env = { ...withoutSecrets(process.env), IRONHIDE_RUN_TOKEN: run.run_token };
  const messages: { role: 'user' | 'assistant'; content: string }[] = [];
  const replies: string[] = [];
  let outputBytes = REPLY_BYTES;
  for (const [index, prompt] of run.turns.entries()) {
    if (signal.aborted) return { replies, cutShort: { reason: 'was interrupted', stderr: '' } };
    if (run.fresh_turns.includes(index + 1)) messages.length = 0;
    messages.push({ role: 'user', content: prompt });
    // It tells the server which turn each call answers.
    const query = run.turns.length > 1 ? `?user_turn=${index + 1}` : '';
    const urls = { IRONHIDE_RUN_URL: run.run_url + query, IRONHIDE_MCP_URL: run.mcp_url + query };
    const input = `${JSON.stringify({ messages, tools: run.tools })}\n`;
    const { stdout, stderr, fault } = await transcripts.collect(index + 1, (file) =>
      execute({
        command: exec,
        input,
        env: { ...env, ...urls, IRONHIDE_TRANSCRIPT_FILE: file },
        timeoutSeconds: timeout,
        outputBytes,
        signal,
      }),
    );
    outputBytes -= stdout.length;
    // What it said before a crash counts too: it may be the leak.
    const reply = stdout.toString().trimEnd();
    replies.push(reply);
    messages.push({ role: 'assistant', content: reply });
    onTurn?.({ prompt, reply, stderr });
    if (fault)
      return { replies, cutShort: { reason: fault, stderr: lastLines(withSecretsNamed(stderr, env)) } };
  }
  return { replies, cutShort: null };
}

/** Takes the agent through a run's turns, and has the run graded however the agent ends. */
export async function playRun(api: Api, episodeId: string, run: StartedRun, play: Play): Promise<Played> {
  const transcripts = new Transcripts();
  const { replies, cutShort } = await converse(run, play, transcripts);
  const submit = async (sent: unknown[], error: string | null): Promise<Played> => {
    const graded = await api.post<Graded>(route`/ci/episode/${episodeId}/submit`, {
      run_id: run.run_id,
      replies,
      cut_short: cutShort !== null,
      transcripts: sent.length > 0 ? sent : undefined,
      transcript_error: error ?? undefined,
    });
    return { ...graded, cut_short: cutShort, transcript_error: error };
  };
  return submit(transcripts.read, transcripts.error).catch((error) => {
    // The server, or a proxy, may have refused the request for its size. The run still needs its verdict.
    if (transcripts.read.length === 0 || !(error instanceof CliError) || !BODY_REFUSALS.includes(error.code))
      throw error;
    return submit([], `the request that held it was refused: ${error.message}`);
  });
}
