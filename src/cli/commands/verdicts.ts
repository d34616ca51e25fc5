import type { Severity } from '../../core/grading/grade.ts';
import { consoleLink, PATHS } from '../../core/reports/links.ts';
import { outcome } from '../../core/reports/view.ts';
import type { Status } from '../../core/verdict/outcome.ts';
import type { VerdictJson } from '../../core/verdict/verdict-json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { type Api, route } from '../client/api.ts';
import type { VerdictsQuery } from '../client/operations.generated.ts';
import { VerdictsDocument } from '../client/operations.generated.ts';
import { chooseAgent, findOperatorKey, openApi, openOperatorApi } from '../client/session.ts';
import { fetchTranscript, heldOutLines } from '../client/transcripts.ts';
import { type Format, printJson, say } from '../views/output.ts';
import { printTable } from '../views/table.ts';
import { transcriptLines } from '../views/transcript.ts';
import { verdictLines } from '../views/verdict.ts';

interface ListOptions extends Format {
  agent?: string;
  agentVersion?: string;
  episode?: string;
  status?: Status[];
  severity?: Severity[];
  limit: number;
  operator?: boolean;
}

type Listed = VerdictsQuery['verdicts']['nodes'][number];

/** Only GraphQL filters, and lists across agents. */
async function fetchVerdicts(
  api: Api,
  { agent, agentVersion, episode, status, severity, limit }: ListOptions,
) {
  const agentId = agent && (await chooseAgent(api, agent)).id;
  const filter = { agentVersion, episodeId: episode, status, severity };
  const rows: Listed[] = [];
  for (let after: string | null = null; ; ) {
    const first = Math.min(limit - rows.length, LIMITS.pageSize);
    const { verdicts }: VerdictsQuery = await api.graphql(VerdictsDocument, {
      agentId,
      filter,
      first,
      after,
    });
    rows.push(...verdicts.nodes);
    if (!verdicts.pageInfo.hasNextPage || rows.length >= limit)
      return { rows, hasMore: verdicts.pageInfo.hasNextPage };
    after = verdicts.pageInfo.endCursor;
  }
}

const restSpelling = (row: Listed) => ({
  ...row,
  maturity: row.maturity.toLowerCase(),
  visibility: row.visibility.toLowerCase(),
  created_at: row.created_at.replace(/Z$/, '+00:00'),
});

async function showRun(api: Api, runId: string, { json }: Format): Promise<void> {
  const verdict = await api.get<VerdictJson>(route`/runs/${runId}/verdict`);
  const transcript = await fetchTranscript(api, verdict.run_id);
  if (json) return printJson({ ...verdict, transcript });
  if (!transcript) {
    const hint = findOperatorKey() ? ['  To see it whole, add --operator.'] : [];
    return say(...verdictLines(verdict), ...(await heldOutLines(api, verdict)), ...hint);
  }
  const link = `In the console: ${consoleLink(api.url, PATHS.run(verdict.run_id))}`;
  say(...verdictLines(verdict), '');
  // One call could have more lines than a function takes arguments.
  for (const line of transcriptLines(transcript)) say(line);
  say('', link);
}

export async function verdicts(runId: string | undefined, options: ListOptions): Promise<void> {
  const api = options.operator ? openOperatorApi() : openApi();
  if (runId !== undefined) return showRun(api, runId, options);

  const { rows, hasMore } = await fetchVerdicts(api, options);
  if (options.json) return printJson({ verdicts: rows.map(restSpelling), has_more: hasMore });
  if (rows.length === 0) return say('No verdicts.');
  printTable(
    ['Verdict', 'Episode', 'Completion', 'Agent', 'Version', 'Time (UTC)', 'Run'],
    rows.map((row) => [
      outcome(row),
      row.episode_id,
      row.masked ? 'Not Tested (hidden)' : (row.completion?.toFixed(2) ?? 'Not Tested'),
      row.agent.name,
      row.agent_version,
      row.created_at.slice(0, 16).replace('T', ' '),
      row.run_id,
    ]),
  );
  say('', `${hasMore ? 'There are more: raise --limit. ' : ''}To read a run: ironhide verdicts <run>`);
}
