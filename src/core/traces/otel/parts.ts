import type { Dialect } from '../dialect.ts';

/** The parts of `gen_ai.input.messages` and `gen_ai.output.messages`. */
export const OTEL_PARTS: Dialect = {
  calls: {
    // LangChain's block of the same type has `args`.
    tool_call: (part, { out }) => out.call(part.name, part.arguments ?? part.args, part.id),
    server_tool_call: (part, { out }) => out.call(part.name, part.server_tool_call ?? part.args, part.id),
  },
  results: ['tool_call_response', 'server_tool_call_response'],
  silent: ['blob', 'uri'],
};
