import { basename } from 'node:path';
import { messageOf } from '../cli-error.ts';
import { type Api, route } from '../client/api.ts';
import { findCredentials, loginsFile, saveLogin } from '../client/credentials.ts';
import { ViewerDocument } from '../client/operations.generated.ts';
import { chooseAgent, openApi } from '../client/session.ts';
import { type Format, note, printJson, say } from '../views/output.ts';

interface ConnectOptions extends Format {
  name?: string;
  email?: string;
  agentVersion?: string;
  harmlessTools?: string[];
  rotate?: boolean;
}

async function issueKey(
  api: Api,
  name: string,
  { email, agentVersion, harmlessTools, rotate }: ConnectOptions,
) {
  type Issued = { agent_id: string; api_key: string };
  const fields = { contact_email: email, agent_version: agentVersion, harmless_tools: harmlessTools };
  if (!rotate) return api.post<Issued>('/agents', { name, mode: 'ci', ...fields });
  const { id } = await chooseAgent(api, name);
  return api.request<Issued>('PATCH', route`/agents/${id}`, { rotate_api_key: true, ...fields });
}

export async function connect(options: ConnectOptions): Promise<void> {
  const credentials = findCredentials();
  const api = openApi(credentials);
  const name = options.name ?? basename(process.cwd());
  const { viewer } = await api.graphql(ViewerDocument);
  const { agent_id, api_key } = await issueKey(api, name, options);

  // The key has only this showing, so nothing from here on may stop it from being shown.
  let saved = true;
  try {
    const account = { url: api.url, key: api.key, accountId: viewer.account?.id ?? agent_id };
    saveLogin(account, { agent_key: api_key, agent_id });
  } catch (error) {
    saved = false;
    note(`The key could not be saved, so copy it now: ${messageOf(error)}`);
  }
  try {
    await api.post(route`/agents/${agent_id}/verify`);
  } catch (error) {
    note(`The agent has the key ${api_key} but is not verified. Run this command again with --rotate.`);
    throw error;
  }

  if (options.json) return printJson({ url: api.url, agent_id, name, api_key, status: 'verified', saved });
  say(
    `${name} (${agent_id}) is verified. For CI, set these, and keep the key secret:`,
    '',
    `  IRONHIDE_URL=${api.url}`,
    `  IRONHIDE_API_KEY=${api_key}`,
    '',
    ...(saved ? [`The key is saved in ${loginsFile()}`] : []),
    ...(credentials.givenKey ? ['It is used here once IRONHIDE_API_KEY is unset.'] : []),
    'Next: ironhide test --exec "<command that runs your agent>" --record-baseline',
  );
}
