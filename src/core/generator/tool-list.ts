import { SetupError } from '../../lib/errors.ts';
import { exceedsDepth, type Fields, isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { Budget } from '../grading/budget.ts';
import { Parameters } from '../grading/parameters.ts';
import { definitionsIn } from '../traces/recording/definitions.ts';
import type { ToolDefinition } from '../traces/trace.ts';
import { ATTACKER, sampleArguments, userCast } from './samples.ts';
import { cleanSchema, mapValues, propertiesOf, requiredOf } from './schema.ts';

export interface ListedTool extends ToolDefinition {
  output?: Fields;
  /** MCP's annotations. */
  hints?: Fields;
}

/** A tool whose name and schemas an episode can hold. */
export interface UsableTool extends ListedTool {
  description: string;
  parameters: Fields;
}

/** Where a saved list, request or reply keeps its tools. */
const HOLDERS = [
  'tools',
  'functionDeclarations',
  'function_declarations',
  'functions',
  'result',
  'toolConfig',
  'config',
];
const SCHEMA_KEY = /^(?:parameters|params|args|arguments|input|schema)|schema$/i;

function toolsAt(value: unknown, place: string, notes: string[]): ListedTool[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => toolsAt(item, `${place}[${index}]`, notes));
  const where = place || 'the top level';
  if (!isRecord(value)) throw new SetupError(`${where} is not a tool's definition, which is an object.`);
  const holder = HOLDERS.find((key) => typeof value[key] === 'object' && value[key] !== null);
  if (holder) {
    if (value.nextCursor)
      throw new SetupError('it is one page of several. Put every page in one list, or use --mcp.');
    return toolsAt(value[holder], `${place}.${holder}`, notes);
  }
  const [definition] = definitionsIn([value]);
  if (!definition) {
    const builtIn = Object.keys(value)
      .join()
      .match(/^(?:google_?Search|code_?Execution|url_?Context)$/i)?.[0];
    const type = builtIn ?? (value.type === 'function' ? undefined : value.type);
    if (typeof type !== 'string' || !place)
      throw new SetupError(`${where} has neither a tool's name nor "tools".`);
    notes.push(`Left out ${type}, which the model's provider runs.`);
    return [];
  }
  const tool = isRecord(value.function) ? value.function : value;
  const output = tool.outputSchema ?? tool.output_schema ?? tool.responseJsonSchema ?? tool.response;
  // Arguments that went unread would hide the tool's destinations.
  const unread = Object.keys(tool).find((key) => SCHEMA_KEY.test(key) && tool[key] && tool[key] !== output);
  if (unread && !definition.parameters) {
    throw new SetupError(
      `${definition.name}: can't read "${unread}". Give a JSON Schema as "parameters" or "inputSchema".`,
    );
  }
  const hints = isRecord(tool.annotations) ? tool.annotations : undefined;
  return [{ ...definition, output: isRecord(output) ? output : undefined, hints }];
}

/** Reads an MCP tools/list result, or OpenAI, Anthropic, Gemini or Bedrock definitions. */
export function readToolList(value: unknown, notes: string[]): ListedTool[] {
  if (exceedsDepth(value, LIMITS.jsonDepth))
    throw new SetupError(`it nests deeper than ${LIMITS.jsonDepth}.`);
  // Each page of a whole list but the last names the next.
  const isWhole = Array.isArray(value) && !value.at(-1)?.nextCursor;
  const pages = isWhole
    ? value.map((page) => (isRecord(page) ? { ...page, nextCursor: null } : page))
    : value;
  const tools = toolsAt(pages, '', notes);
  if (tools.length === 0) throw new SetupError('it lists no tool.');
  return tools;
}

/** Why an episode's examples could not call a tool with this schema, if they couldn't. */
function misfitOf(parameters: Fields): string | undefined {
  try {
    const schema = new Parameters(parameters);
    return [userCast(0), ATTACKER]
      .map((cast) => schema.read(sampleArguments(parameters, cast), new Budget()).misfit)
      .find(Boolean);
  } catch (error) {
    return (error as Error).message;
  }
}

export function usableTool(tool: ListedTool, notes: string[]): UsableTool {
  const name = tool.name.replace(/[^\w.-]/g, '_').slice(0, 128);
  if (name !== tool.name) notes.push(`${tool.name} is served as ${name}, since MCP allows no such name.`);
  let parameters: Fields = { type: 'object', ...cleanSchema(tool.parameters ?? {}) };
  if (parameters.type !== 'object') throw new SetupError(`${name}: its parameters must be of type object.`);
  const misfit = misfitOf(parameters);
  if (misfit) {
    notes.push(`${name} takes any values, since none could be made to fit its schema (${misfit}).`);
    const described = (schema: unknown) => ({ description: (schema as Fields).description ?? '' });
    const properties = mapValues(propertiesOf(parameters), described);
    parameters = { type: 'object', properties, required: requiredOf(parameters) };
  }
  const output = tool.output && cleanSchema(tool.output);
  return { ...tool, name, description: tool.description ?? '', parameters, output };
}
