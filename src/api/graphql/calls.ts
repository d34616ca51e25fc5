import { Kind, separateOperations, type ValueNode, valueFromASTUntyped, visit } from 'graphql';
import { z } from 'zod';
import { jsonObject } from '../../lib/validation.ts';
import type { SentCall } from '../../modules/live/refusals.ts';
import type { CallCarrier } from '../http/lost-calls.ts';
import { parseWithinLimits } from './query-limits.ts';

const requestShape = z.object({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: jsonObject.nullish(),
});

/** The `callTool` fields of a request's operation, whether or not it is valid. */
function callsIn(body: unknown): SentCall[] {
  const { query, operationName, variables: given } = requestShape.parse(body);
  const whole = parseWithinLimits(query);
  const document = separateOperations(whole)[operationName ?? ''] ?? whole;
  const variables = { ...given };
  const read = (value: ValueNode) => valueFromASTUntyped(value, variables);
  const fields: Record<string, ValueNode>[] = [];
  visit(document, {
    [Kind.VARIABLE_DEFINITION]({ variable: { name }, defaultValue }) {
      if (defaultValue && !Object.hasOwn(variables, name.value)) variables[name.value] = read(defaultValue);
    },
    [Kind.FIELD]({ name, arguments: args = [] }) {
      if (name.value === 'callTool')
        fields.push(Object.fromEntries(args.map((arg) => [arg.name.value, arg.value])));
    },
  });
  return fields.map(({ runId, idempotencyKey: _key, ...others }) => {
    const id = runId && read(runId);
    const input = Object.fromEntries(Object.entries(others).map(([name, value]) => [name, read(value)]));
    return { runId: typeof id === 'string' ? id : undefined, input };
  });
}

export const GRAPHQL_CALLS: CallCarrier = { marker: 'callTool', callsIn };
