import { ROOT } from '../errors.ts';
import type { Format, PartReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import { readProviderCall } from './provider-tools.ts';

const readToolUse: PartReader = (block, { out }) => {
  // LangChain leaves streamed arguments in `partial_json`. Inspect's block holds its own result.
  const index = out.call(block.name, block.partial_json || (block.input ?? block.arguments), block.id);
  if (block.result !== undefined) out.trace.addResult(index, block.result, block);
};

export const ANTHROPIC: Format = {
  name: 'Anthropic Messages',
  send: 'the whole list of messages, with the last response added',
  object: {
    marker: ({ role }) => role === 'assistant' && 'role',
    keys: new Set(['role', 'content', 'parts', 'tool_calls', 'function_call', 'toolInvocations']),
    mayBeLastResponse: true,
    read: (message, run) => run.appending().entry(message, ROOT),
  },
  parts: {
    tool_use: readToolUse,
    mcp_tool_use: readToolUse,
    server_tool_use: (block, { out }) => readProviderCall(block.name, block.input, block.id, out),
    // Anthropic appends its summary to the list. OpenAI's, which has no `content`, replaces the list.
    compaction: (block, reading) => noteSummary(reading, reading.isAppendOnly || 'content' in block),
  },
  results: [
    'tool_result',
    'mcp_tool_result',
    'advisor_tool_result',
    'bash_code_execution_tool_result',
    'code_execution_tool_result',
    'text_editor_code_execution_tool_result',
    'tool_search_tool_result',
    'web_fetch_tool_result',
    'web_search_tool_result',
  ],
  silent: [
    'thinking',
    'redacted_thinking',
    'image',
    'document',
    'search_result',
    'container_upload',
    'fallback',
    'mcp_tool_listing',
    'tool_addition',
    'tool_removal',
    'tool_reference',
  ],
};
