import { assistant, tool, Usage } from '@openai/agents';
import { LOCAL_TOOLS, nextCall, REPLY, TOOLS } from './shared.mjs';

const define = ({ name, description, schema, run }) =>
  tool({ name, description, parameters: schema, execute: run });

export const tools = TOOLS.map(define);
export const localTools = LOCAL_TOOLS.map(define);

export const model = {
  async getResponse() {
    const call = nextCall();
    const item = call
      ? { type: 'function_call', callId: call.id, name: call.tool, arguments: JSON.stringify(call.args) }
      : assistant(REPLY);
    return { output: [item], usage: new Usage() };
  },
};
