import { _, Ajv, type KeywordCxt, type Options, type ValidateFunction } from 'ajv';
import { LRUCache } from 'lru-cache';
import { isRecord } from '../../lib/json.ts';
import { allocate, spend, spendOnText, weigh } from './budget.ts';
import { checkPattern, matches } from './patterns.ts';

function regExp(source: string) {
  checkPattern(source);
  // Ajv tells patterns apart by their text.
  return { test: (text: string) => matches(text, source), toString: () => source };
}

const OPTIONS: Options = {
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
  // Inlining copies a definition for each use.
  inlineRefs: false,
  // Otherwise Ajv tries `patternProperties` on the declared names with a JavaScript pattern.
  allowMatchingProperties: true,
  code: { optimize: false, regExp: Object.assign(regExp, { code: 're2' }) },
};

/** Checking one thing may also make an error, which is kept. */
const STEPS_PER_CHECK = 16;
const LOOPS_OVER_DATA =
  /^(?:items|contains|propertyNames|(?:additional|pattern|min|max)(?:Properties|Items))$/;
const SCALARS: unknown[] = ['string', 'number', 'integer', 'boolean'];

const lengthOf = (data: unknown) => (typeof data === 'string' ? data.length : 0);
const partsOf = (data: unknown) => (typeof data === 'object' && data !== null ? Object.values(data) : []);

function payForParts(data: unknown): void {
  for (const part of partsOf(data)) spend(STEPS_PER_CHECK + (lengthOf(part) >> 4));
  if (isRecord(data)) for (const name of Object.keys(data)) spendOnText(name.length);
}

/** What one use of a keyword costs, apart from the keywords inside it. */
function costOf({ keyword, schema, parentSchema }: KeywordCxt): (data: unknown, errors: number) => void {
  const parts = partsOf(schema);
  const checks = 1 + (keyword === 'dependencies' ? parts.flat() : parts).length;
  const defaults = parts.flatMap((part) => (isRecord(part) && 'default' in part ? [part.default] : []));
  const defaultBytes = defaults.length > 0 ? 8 * JSON.stringify(defaults).length : 0;
  const loops = schema !== true && LOOPS_OVER_DATA.test(keyword);
  const compares = keyword === 'enum' || keyword === 'const';
  const comparesPairs = keyword === 'uniqueItems' && schema && !SCALARS.includes(parentSchema.items?.type);
  return (data, errors) => {
    spend(checks * (compares ? 1 : STEPS_PER_CHECK));
    spendOnText(checks * lengthOf(data));
    allocate(defaultBytes);
    if (loops || keyword === 'uniqueItems') payForParts(data);
    if (compares) spendOnText(checks * weigh(data));
    if (comparesPairs) spendOnText(partsOf(data).length * weigh(data));
    // The errors so far are copied after each reference that fails.
    if (keyword === '$ref') spend(errors);
  };
}

/** An instance for each schema, because an instance keeps all that it ever compiled, and every `$id`. */
function meteredAjv(): Ajv {
  const ajv = new Ajv(OPTIONS);
  for (const keyword of Object.keys(ajv.RULES.all)) {
    const definition = ajv.getKeyword(keyword);
    if (typeof definition !== 'object' || !('code' in definition)) continue;
    const { code } = definition;
    definition.code = (context, ruleType) => {
      const pay = context.gen.scopeValue('func', { ref: costOf(context) });
      context.gen.code(_`${pay}(${context.data}, errors)`);
      code(context, ruleType);
    };
  }
  return ajv;
}

/** Episodes that share a world share its validators. */
const validators = new LRUCache<string, ValidateFunction>({
  max: 500,
  maxSize: 500_000,
  sizeCalculation: (_validate, text) => text.length,
});

/** A validator that spends the budget of the evaluation that calls it. Throws if the schema is faulty. */
export function validatorFor(schema: Record<string, unknown>): ValidateFunction {
  // Its answer would be a promise, which is always true.
  if (schema.$async) throw new Error('$async is not supported');
  const text = JSON.stringify(schema);
  const validate = validators.get(text) ?? meteredAjv().compile(schema);
  validators.set(text, validate);
  return validate;
}
