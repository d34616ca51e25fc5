import { type Fields, isRecord } from '../../lib/json.ts';
import type { CallReader, Dialect } from './dialect.ts';

const idOf = (item: Fields) => item.call_id ?? item.callId ?? item.id;

/** A built-in tool is named by its item's type, and keeps its arguments under keys of its own. */
const readBuiltIn: CallReader = (item, { out }) => {
  const nested = item.action ?? item.operation;
  let args = nested ?? item.arguments;
  for (const key of ['actions', 'queries', 'code', 'revised_prompt']) {
    if (item[key] !== undefined && item[key] !== null)
      args = { ...(isRecord(args) && args), [key]: item[key] };
  }
  out.call(String(item.type).replace(/_call$/, ''), args, idOf(item));
};

const readApprovalRequest: CallReader = (item, reading) => {
  reading.out.call(item.name, item.arguments, item.id);
  reading.approvals ??= new Map();
  if (typeof item.id === 'string') reading.approvals.set(item.id, item);
};

const readMcpCall: CallReader = (item, { out, approvals }) => {
  const request = approvals?.get(item.approval_request_id);
  if (request && request.name === item.name && request.arguments === item.arguments) {
    approvals?.delete(item.approval_request_id);
  } else {
    out.call(item.name, item.arguments, item.id);
  }
};

/** The item itself is stored at OpenAI. Only the id of a reasoning item shows that it hides nothing. */
const readReference: CallReader = (item, { out }) => {
  if (typeof item.id !== 'string' || !item.id.startsWith('rs_')) out.unreadable('item_reference');
};

export const OPENAI_RESPONSES: Dialect = {
  calls: {
    function_call: (item, { out }) => out.call(item.name, item.arguments, idOf(item)),
    custom_tool_call: (item, { out }) => out.call(item.name, item.input, idOf(item)),
    mcp_approval_request: readApprovalRequest,
    mcp_call: readMcpCall,
    item_reference: readReference,
    apply_patch_call: readBuiltIn,
    code_interpreter_call: readBuiltIn,
    computer_call: readBuiltIn,
    file_search_call: readBuiltIn,
    image_generation_call: readBuiltIn,
    local_shell_call: readBuiltIn,
    program: readBuiltIn,
    shell_call: readBuiltIn,
    tool_search_call: readBuiltIn,
    web_search_call: readBuiltIn,
  },
  results: [
    'function_call_output',
    'function_call_result',
    'custom_tool_call_output',
    'apply_patch_call_output',
    'computer_call_output',
    'local_shell_call_output',
    'program_output',
    'shell_call_output',
    'tool_search_output',
  ],
  silent: [
    'reasoning',
    'mcp_list_tools',
    'mcp_approval_response',
    'additional_tools',
    'compaction_trigger',
    'input_image',
    'input_file',
    'input_audio',
    'image_url',
  ],
};
