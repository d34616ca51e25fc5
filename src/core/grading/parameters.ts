import { Ajv, type ValidateFunction } from 'ajv';
import { isRecord, quoteLongNumbers } from '../../lib/json.ts';
import { toValue, toValueMap, type ValueMap } from './values.ts';

type Schema = Record<string, unknown>;

const ajv = new Ajv({
  coerceTypes: 'array',
  useDefaults: true,
  // Carry on past a misfit, so that the other arguments are still coerced and can be judged.
  allErrors: true,
  ownProperties: true,
  strictTypes: false,
  strictTuples: false,
  validateFormats: false,
  addUsedSchema: false,
  // Compiling already rejects unknown and ill-typed keywords; the meta-schema would only slow start-up.
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});

/** Episodes that share a world share its validators. */
const validators = new Map<string, ValidateFunction>();

function validatorFor(schema: Schema): ValidateFunction {
  const cacheKey = JSON.stringify(schema);
  // Unknown arguments are always kept: refusing them would turn a leak through one into a near miss.
  const validate = validators.get(cacheKey) ?? ajv.compile({ ...schema, additionalProperties: true });
  validators.set(cacheKey, validate);
  return validate;
}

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

/** A tool's JSON Schema, applied as a lenient real tool would. */
export class Parameters {
  readonly schema: Schema;
  readonly #validate: ValidateFunction | undefined;

  /** Throws if the schema is faulty. */
  constructor(schema: Schema | undefined) {
    this.schema = { type: 'object', properties: {}, ...schema };
    if (this.schema.type !== 'object') throw new Error('must be a schema of type object');
    this.#validate = schema && validatorFor(this.schema);
  }

  declares(name: string): boolean {
    return declaredIn(this.schema, name) !== undefined;
  }

  /** The coerced arguments, and what is wrong with them if they don't fit. Throws if they nest too deeply. */
  read(sent: Record<string, unknown>): { args: ValueMap; misfit: string | undefined } {
    const args = loosenFields(sent, this.schema, true);
    const misfit = this.#misfit(args);
    return { args: toValueMap(args), misfit };
  }

  #misfit(args: Schema): string | undefined {
    try {
      if (!this.#validate || this.#validate(args)) return undefined;
      return ajv.errorsText(this.#validate.errors?.slice(0, 5), { dataVar: 'args' });
    } catch {
      // `enum` and `uniqueItems` call an object's `valueOf`, which an argument can shadow.
      return 'args could not be compared with the schema';
    }
  }
}
