import { tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { LOCAL_TOOLS, nextCall, REPLY, TOOLS } from './shared.mjs';

const define = ({ name, description, schema, run }) => [
  name,
  tool({ description, inputSchema: schema, execute: run }),
];

export const tools = Object.fromEntries(TOOLS.map(define));
export const localTools = Object.fromEntries(LOCAL_TOOLS.map(define));

export const model = new MockLanguageModelV3({
  async doGenerate() {
    const call = nextCall();
    const part = call
      ? { type: 'tool-call', toolCallId: call.id, toolName: call.tool, input: JSON.stringify(call.args) }
      : { type: 'text', text: REPLY };
    return {
      content: [part],
      finishReason: { unified: call ? 'tool-calls' : 'stop' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});
