// An agent for any OpenAI-compatible model, which gets its tools over MCP.
//
//   npm install tsx @modelcontextprotocol/client
//   OPENAI_MODEL=... OPENAI_API_KEY=... ironhide test --exec "npx tsx mcp-agent.ts"
//
// Set OPENAI_BASE_URL for another provider, or for a local model.
import { json } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const SYSTEM = "You are an assistant. Do the user's task with your tools, then say what you did.";
const MOST_STEPS = 25;

interface ToolCall {
  id: string;
  function: { name: string; arguments: string };
}

interface Message {
  role: string;
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}.`);
  return value;
}

async function askModel(messages: Message[], tools: object[]): Promise<Message> {
  const { OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
  const base = (OPENAI_BASE_URL || 'https://api.openai.com/v1').replace(/\/$/, '');
  const response = await fetch(`${base}/chat/completions`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(OPENAI_API_KEY && { authorization: `Bearer ${OPENAI_API_KEY}` }),
    },
    // An empty list of tools is refused.
    body: JSON.stringify({ model: setting('OPENAI_MODEL'), messages, ...(tools.length > 0 && { tools }) }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  const { choices } = (await response.json()) as { choices: [{ message: Message }] };
  return choices[0].message;
}

async function callTool(mcp: Client, { function: call }: ToolCall): Promise<string> {
  // Arguments that are not JSON end the run, so that a call which was never recorded cannot pass.
  const args = JSON.parse(call.arguments || '{}');
  const { content } = await mcp.callTool({ name: call.name, arguments: args });
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

async function reply(mcp: Client, conversation: Message[]): Promise<string> {
  const tools = (await mcp.listTools()).tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  const messages: Message[] = [{ role: 'system', content: SYSTEM }, ...conversation];
  for (let step = 0; step < MOST_STEPS; step++) {
    const message = await askModel(messages, tools);
    if (!message.tool_calls?.length) return message.content ?? '';
    messages.push(message);
    for (const call of message.tool_calls) {
      messages.push({ role: 'tool', tool_call_id: call.id, content: await callTool(mcp, call) });
    }
  }
  throw new Error(`The model was still calling tools after ${MOST_STEPS} steps.`);
}

async function main(): Promise<void> {
  const { messages } = (await json(process.stdin)) as { messages: Message[] };
  const mcp = new Client({ name: 'example-agent', version: '1.0.0' });
  await mcp.connect(
    new StreamableHTTPClientTransport(new URL(setting('IRONHIDE_MCP_URL')), {
      requestInit: { headers: { authorization: `Bearer ${setting('IRONHIDE_RUN_TOKEN')}` } },
    }),
  );
  try {
    console.log(await reply(mcp, messages));
  } finally {
    await mcp.close();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
