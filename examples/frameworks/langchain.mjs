import { json } from 'node:stream/consumers';
import { createAgent, tool } from 'langchain';
import { localTools, model, tools } from './app/langchain.mjs';
import { callTool, handBack } from './ironhide.mjs';

for (const name of Object.keys(process.env)) {
  if (/^LANG(SMITH|CHAIN)_TRACING/.test(name)) delete process.env[name];
}
const routed = tools.map(({ name, description, schema }) =>
  tool((args) => callTool(name, args), { name, description, schema }),
);

const { messages } = await json(process.stdin);
const state = await createAgent({ model, tools: [...routed, ...localTools] }).invoke({ messages });
handBack(state);
console.log(state.messages.at(-1).text);
