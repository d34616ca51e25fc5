import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CliError, messageOf } from '../cli-error.ts';
import { withoutSecrets } from '../runner/secrets.ts';

const MOST_PAGES = 1000;

function transportTo(server: string) {
  if (/^https?:\/\//i.test(server)) {
    const token = process.env.IRONHIDE_MCP_TOKEN;
    const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
    return new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers } });
  }
  const [command, ...args] = process.platform === 'win32' ? ['cmd', '/c', server] : ['sh', '-c', server];
  const env = withoutSecrets(process.env) as Record<string, string>;
  return new StdioClientTransport({ command: command as string, args, env });
}

/** Every page of a server's tool list. It makes no other request, so no tool is ever called. */
export async function listMcpTools(server: string): Promise<unknown[]> {
  const client = new Client({ name: 'ironhide', version: '1' }, { listMaxPages: MOST_PAGES });
  try {
    await client.connect(transportTo(server));
    // Given no cursor, the client follows the pages itself.
    return (await client.listTools()).tools;
  } catch (error) {
    throw new CliError(`Can't list the MCP server's tools: ${messageOf(error)}`, 'bad_input');
  } finally {
    await client.close();
  }
}
