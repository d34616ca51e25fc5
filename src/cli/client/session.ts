import { listed } from '../../lib/wording.ts';
import { CliError } from '../cli-error.ts';
import { Api } from './api.ts';
import { type Credentials, findCredentials } from './credentials.ts';
import type { AgentsQuery } from './operations.generated.ts';
import { AgentsDocument } from './operations.generated.ts';

export interface RunnerOptions {
  agent?: string;
  owner?: boolean;
  agentVersion?: string;
}

export interface Named {
  id: string;
  name: string;
}

export interface Runner {
  api: Api;
  agent: Named;
  /** Null is unmetered. */
  runsRemaining: number | null;
}

type Listed = AgentsQuery['agents']['nodes'][number];

function apiWith({ url, isLocal }: Credentials, key: string | undefined): Api {
  if (key) return new Api(url, key);
  const problem = isLocal
    ? 'No local server is running. Start one with `ironhide serve`.\nFor another server, set IRONHIDE_URL and IRONHIDE_API_KEY'
    : `There is no key for ${url}.\nSet IRONHIDE_API_KEY`;
  throw new CliError(`${problem}, or run \`ironhide login\`.`, 'no_key');
}

/** With the key that reaches the most. */
export const openApi = (credentials = findCredentials()) =>
  apiWith(credentials, credentials.givenKey ?? credentials.ownerKey ?? credentials.agentKey);

/** IRONHIDE_OPERATOR_KEY goes only to the local server, or to the one that IRONHIDE_URL names beside it. */
export function findOperatorKey({ operatorKey, isLocal } = findCredentials()): string | undefined {
  const isMeant = isLocal || process.env.IRONHIDE_URL;
  return (isMeant && process.env.IRONHIDE_OPERATOR_KEY?.trim()) || operatorKey;
}

export function openOperatorApi(credentials = findCredentials()): Api {
  const key = findOperatorKey(credentials);
  if (key) return new Api(credentials.url, key);
  const advice = 'Run this beside the embedded server, or set IRONHIDE_URL and IRONHIDE_OPERATOR_KEY.';
  throw new CliError(`This machine has no operator key for ${credentials.url}. ${advice}`, 'no_key');
}

export async function listAgents(api: Api): Promise<Listed[]> {
  const all: Listed[] = [];
  for (let after: string | null = null; ; ) {
    const { agents }: AgentsQuery = await api.graphql(AgentsDocument, { after });
    all.push(...agents.nodes);
    if (!agents.pageInfo.hasNextPage) return all;
    after = agents.pageInfo.endCursor;
  }
}

/** The agent with this id or name or, if none is asked for, the only one that the key reaches. */
export async function chooseAgent(api: Api, wanted: string | undefined): Promise<Listed> {
  const agents = await listAgents(api);
  const byId = agents.find(({ id }) => id === wanted);
  const [found, other] = byId ? [byId] : agents.filter(({ name }) => name === (wanted ?? name));
  if (found && !other) return found;
  if (agents.length === 0) {
    throw new CliError(
      'There is no agent yet. Register one with: ironhide connect <name>',
      'agent_not_found',
    );
  }
  const choices = listed(agents.map(({ id, name }) => `${name} (${id})`));
  const problem = found ? 'This key reaches several agents.' : `This key reaches no agent "${wanted}".`;
  throw new CliError(
    `${problem} Choose with --agent: ${choices}.\nOr register one with: ironhide connect <name>`,
    'agent_not_found',
  );
}

/** Runs take the connected agent's own key, so that nothing uses an owner's powers unasked. */
export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const credentials = findCredentials();
  const { givenKey, ownerKey, agentKey, agentId } = credentials;
  if (options.owner && !givenKey && !ownerKey) {
    throw new CliError(
      `No owner key is saved for ${credentials.url}. Save one with: ironhide login`,
      'no_key',
    );
  }
  const api =
    options.owner || options.agent
      ? openApi(credentials)
      : apiWith(credentials, givenKey ?? agentKey ?? ownerKey);
  const connected = api.key === ownerKey ? agentId : undefined;
  const { usage, ...agent } = await chooseAgent(api, options.agent ?? connected);
  return { api, agent, runsRemaining: usage.runsRemaining };
}
