import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { storable } from '../call.ts';
import type { ToolDefinition } from '../trace.ts';

const parsed = (value: unknown) => (typeof value === 'string' ? (parseJson(value) ?? value) : value);

/** Reads a list of tools in any provider's shape. Grading doesn't use them, so an odd one is passed over. */
export function definitionsIn(tools: unknown): ToolDefinition[] {
  const list = parsed(tools);
  if (!Array.isArray(list)) return [];
  return list.map(parsed).flatMap(membersOf).filter(isRecord).flatMap(definitionOf);
}

/** Gemini, and OpenAI's namespaces, put several tools in one entry. */
function membersOf(entry: unknown): unknown {
  if (!isRecord(entry)) return { name: entry };
  return entry.functionDeclarations ?? entry.function_declarations ?? entry.tools ?? entry;
}

function definitionOf(entry: Fields): ToolDefinition[] {
  const tool = [entry.function, entry.custom, entry.toolSpec].find(isRecord) ?? entry;
  const { name, description } = tool;
  if (typeof name !== 'string' || name === '') return [];
  const schema =
    tool.parameters ??
    tool.input_schema ??
    tool.inputSchema ??
    tool.parametersJsonSchema ??
    tool.parameters_json_schema;
  const parameters = storable(parsed(isRecord(schema) ? (schema.json ?? schema) : schema));
  return [
    { name, ...(typeof description === 'string' && { description }), ...(parameters && { parameters }) },
  ];
}
