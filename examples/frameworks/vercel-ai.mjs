import { json } from 'node:stream/consumers';
import { generateText, stepCountIs } from 'ai';
import { localTools, model, tools } from './app/vercel-ai.mjs';
import { callTool, handBack } from './ironhide.mjs';

const routed = Object.entries(tools).map(([name, own]) => [
  name,
  { ...own, execute: (args) => callTool(name, args) },
]);

const { messages } = await json(process.stdin);
const result = await generateText({
  model,
  messages,
  tools: { ...Object.fromEntries(routed), ...localTools },
  stopWhen: stepCountIs(25),
});
handBack(result.steps);
console.log(result.text);
