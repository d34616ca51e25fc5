import { json } from 'node:stream/consumers';
import { Agent, assistant, run, setTracingDisabled, user } from '@openai/agents';
import { localTools, model, tools } from './app/openai-agents.mjs';
import { callTool, handBack } from './ironhide.mjs';

setTracingDisabled(true);
const routed = tools.map((own) => ({ ...own, invoke: (_context, args) => callTool(own.name, args) }));

const { messages } = await json(process.stdin);
const input = messages.map(({ role, content }) => (role === 'user' ? user(content) : assistant(content)));
const agent = new Agent({ name: 'Assistant', model, tools: [...routed, ...localTools] });
const result = await run(agent, input, { maxTurns: 25 });
handBack(result.history);
console.log(result.finalOutput);
