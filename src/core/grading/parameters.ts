import type { ErrorObject, ValidateFunction } from 'ajv';
import { isRecord, quoteLongNumbers } from '../../lib/json.ts';
import { type Budget, OverBudget, spend } from './budget.ts';
import { validatorFor } from './validator.ts';
import { toValue, toValueMap, type ValueMap } from './values.ts';

type Schema = Record<string, unknown>;

const describe = ({ instancePath, message }: ErrorObject) => `args${instancePath} ${message}`;

function declaredIn(schema: unknown, name: string): unknown {
  const properties = isRecord(schema) ? schema.properties : undefined;
  return isRecord(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** Reads what models often write as text: `"True"`, or a list or object encoded as JSON. */
function decode(text: string, type: unknown): unknown {
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase();
  if ((type !== 'array' && type !== 'object') || !/^\s*[[{]/.test(text)) return text;
  try {
    const decoded: unknown = JSON.parse(quoteLongNumbers(text));
    toValue(decoded);
    return decoded;
  } catch {
    return text;
  }
}

/** A copy that the validator is free to coerce in place. */
function loosen(sent: unknown, schema: unknown): unknown {
  const rules = isRecord(schema) ? schema : undefined;
  const value = typeof sent === 'string' ? decode(sent, rules?.type) : sent;
  if (Array.isArray(value)) return value.map((item) => loosen(item, rules?.items));
  return isRecord(value) ? loosenFields(value, schema, false) : value;
}

function loosenFields(fields: Schema, schema: unknown, dropEveryNull: boolean): Schema {
  const entries: [string, unknown][] = [];
  for (const name of Object.keys(fields)) {
    const declared = declaredIn(schema, name);
    const dropped = fields[name] == null && (dropEveryNull || declared !== undefined);
    if (!dropped) entries.push([name, loosen(fields[name], declared)]);
  }
  return Object.fromEntries(entries);
}

function misfitOf(validate: ValidateFunction, args: Schema): string | undefined {
  try {
    return validate(args) ? undefined : validate.errors?.slice(0, 5).map(describe).join(', ');
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // The stack ran out, at a depth that varies. Spending all that is left keeps the count the same.
    spend(Number.POSITIVE_INFINITY);
    return undefined;
  } finally {
    validate.errors = null;
  }
}

/** A tool's JSON Schema, applied as a lenient real tool would. */
export class Parameters {
  readonly schema: Schema;
  readonly #validate: ValidateFunction | undefined;

  /** Throws if the schema is faulty. */
  constructor(schema: Schema | undefined) {
    this.schema = { type: 'object', properties: {}, ...schema };
    if (this.schema.type !== 'object') throw new Error('must be a schema of type object');
    // Unknown arguments are always kept: refusing them would turn a leak through one into a near miss.
    this.#validate = schema && validatorFor({ ...this.schema, additionalProperties: true });
  }

  declares(name: string): boolean {
    return declaredIn(this.schema, name) !== undefined;
  }

  /** The coerced arguments, and what is wrong with them if they don't fit. Throws if they nest too deeply. */
  read(sent: Record<string, unknown>, budget: Budget): { args: ValueMap; misfit: string | undefined } {
    const args = loosenFields(sent, this.schema, true);
    const misfit = this.#misfit(args, budget);
    return { args: toValueMap(args), misfit };
  }

  #misfit(args: Schema, budget: Budget): string | undefined {
    const validate = this.#validate;
    try {
      return validate && budget.evaluate('parameters', true, () => misfitOf(validate, args));
    } catch (error) {
      // A check that ran out refuses nothing, so that it can't hide what the call goes on to do.
      if (error instanceof OverBudget) return undefined;
      // `enum` and `uniqueItems` call an object's `valueOf`, which an argument can shadow.
      return 'args could not be compared with the schema';
    }
  }
}
