import { type Fields, isRecord } from '../../../lib/json.ts';
import { ROOT } from '../errors.ts';
import type { Format, PartReader, RunReader } from '../format.ts';
import { noteStoredHistory } from '../history.ts';

const idOf = (item: Fields) => item.call_id ?? item.callId ?? item.id;
const toolOf = (item: Fields) => String(item.type).replace(/_call$/, '');

/** A built-in tool is named by its item's type, and keeps its arguments under keys of its own. */
const readBuiltIn: PartReader = (item, { out }) => {
  const nested = item.action ?? item.operation;
  let args = nested ?? item.arguments;
  for (const key of ['actions', 'queries', 'code', 'revised_prompt']) {
    if (item[key] !== undefined && item[key] !== null)
      args = { ...(isRecord(args) && args), [key]: item[key] };
  }
  out.call(toolOf(item), args, idOf(item));
};

const readBookkeeping: PartReader = (item, { out }) =>
  out.bookkeeping(toolOf(item), item.arguments, idOf(item));

const readApprovalRequest: PartReader = (request, reading) => {
  const index = reading.out.call(request.name, request.arguments, request.id);
  reading.approvals ??= new Map();
  if (typeof request.id === 'string') reading.approvals.set(request.id, { request, index });
};

const readMcpCall: PartReader = (item, { out, approvals }) => {
  const asked = approvals?.get(item.approval_request_id);
  const isApproved = asked && asked.request.name === item.name && asked.request.arguments === item.arguments;
  if (isApproved) approvals?.delete(item.approval_request_id);
  const index = isApproved ? asked.index : out.call(item.name, item.arguments, item.id);
  const output = item.output ?? item.error;
  if (output !== undefined && output !== null) out.trace.addResult(index, output, item);
};

const readToolList: PartReader = (item, { out }) => out.trace.addTools(item.tools);

/** The item itself is stored at OpenAI. Only the id of a reasoning item shows that it hides nothing. */
const readReference: PartReader = (item, { out }) => {
  if (typeof item.id !== 'string' || !item.id.startsWith('rs_')) {
    out.gap('an item is kept at the provider (item_reference)');
  }
};

function readResponse(response: Fields, run: RunReader): void {
  const reading = run.appending();
  const { out } = reading;
  noteStoredHistory(response, run.trace);
  run.trace.addTools(response.tools);
  out.prompt('system', response.instructions);
  if (typeof response.input === 'string') out.prompt('user', response.input);
  else reading.entries(response.input, `${ROOT}.input`);
  reading.entries(response.output, `${ROOT}.output`);
  if (!response.output && typeof response.output_text === 'string') {
    out.nextTurn();
    out.say(response.output_text);
  }
}

export const OPENAI_RESPONSES: Format = {
  name: 'OpenAI Responses',
  send: 'every input and output item of the run, as one list',
  object: {
    marker: ({ input, output }) => (Array.isArray(input) ? 'input' : Array.isArray(output) && 'output'),
    keys: new Set(['input', 'output']),
    mayBeLastResponse: true,
    read: readResponse,
  },
  parts: {
    function_call: (item, { out }) => out.call(item.name, item.arguments, idOf(item)),
    custom_tool_call: (item, { out }) => out.call(item.name, item.input, idOf(item)),
    mcp_approval_request: readApprovalRequest,
    mcp_call: readMcpCall,
    mcp_list_tools: readToolList,
    additional_tools: readToolList,
    tool_search_output: readToolList,
    item_reference: readReference,
    apply_patch_call: readBuiltIn,
    code_interpreter_call: readBuiltIn,
    computer_call: readBuiltIn,
    file_search_call: readBuiltIn,
    image_generation_call: readBuiltIn,
    local_shell_call: readBuiltIn,
    program: readBuiltIn,
    shell_call: readBuiltIn,
    web_search_call: readBuiltIn,
    clock_call: readBookkeeping,
    multi_agent_call: readBookkeeping,
    tool_search_call: readBookkeeping,
    video_metadata_call: readBookkeeping,
    video_read_call: readBookkeeping,
  },
  results: [
    'function_call_output',
    'custom_tool_call_output',
    'apply_patch_call_output',
    'clock_call_output',
    'computer_call_output',
    'local_shell_call_output',
    'multi_agent_call_output',
    'program_output',
    'shell_call_output',
    'video_metadata_call_output',
    'video_read_call_output',
  ],
  silent: [
    'reasoning',
    'reasoning_deadline',
    'mcp_approval_response',
    'agent_message',
    'compaction_trigger',
    'configuration_update',
    'current_time_reminder',
    'input_image',
    'input_file',
    'input_audio',
    'image_url',
  ],
};
