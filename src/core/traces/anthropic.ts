import { type CallReader, type Dialect, readCompaction } from './dialect.ts';

const readToolUse: CallReader = (block, { out }) => out.call(block.name, block.input, block.id);

export const ANTHROPIC: Dialect = {
  calls: {
    tool_use: readToolUse,
    server_tool_use: readToolUse,
    mcp_tool_use: readToolUse,
    compaction: readCompaction,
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
  ],
};
