import type { Recorder } from '../recording/recorder.ts';

const TOOL_SEARCH = /^tool_?search|^mcp_list_tools$/i;

/** Reads a call to a tool that the provider runs. Looking for tools is bookkeeping; the rest are calls. */
export function readProviderCall(tool: unknown, args: unknown, id: unknown, out: Recorder): number {
  return typeof tool === 'string' && TOOL_SEARCH.test(tool)
    ? out.bookkeeping(tool, args, id)
    : out.call(tool, args, id);
}
