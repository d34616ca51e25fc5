import { type Fields, isRecord } from '../../lib/json.ts';
import { checkPattern } from '../grading/patterns.ts';
import { referent } from '../packs/address-arguments.ts';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const TEXTS = ['description', 'title', 'format'];
const BOUNDS = /^(?:(?:min|max)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum)$/;

export const mapValues = <T>(map: Fields, change: (value: unknown, key: string) => T) =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
export const propertiesOf = ({ properties }: Fields) => (isRecord(properties) ? properties : {});
export const requiredOf = ({ required }: Fields): string[] => (Array.isArray(required) ? required : []);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function isUsable(pattern: string): boolean {
  try {
    checkPattern(pattern);
    return true;
  } catch {
    return false;
  }
}

/**
 * Any provider's schema as the draft 7 that episodes take. What has no form there is left out, which only lets
 * more calls through to be judged. `takesDefault` is unset where the validator forbids one.
 */
function clean(schema: unknown, root: Fields, takesDefault = false, inChoice = false): Fields {
  if (!isRecord(schema)) return {};
  const part = (inner: unknown) => clean(inner, root, false, inChoice);
  const kept: Fields = {};
  for (const [key, value] of Object.entries(schema)) {
    if (key === 'type') {
      const types = [value].flat().map((type) => `${type}`.toLowerCase());
      if (types.length > 0 && types.every((type) => TYPES.includes(type)))
        kept.type = types.length > 1 ? types : types[0];
    } else if (key === 'properties' && isRecord(value)) {
      kept[key] = mapValues(value, (inner) => clean(inner, root, !inChoice, inChoice));
    } else if ((key === '$defs' || key === 'definitions') && isRecord(value)) {
      kept[key] = mapValues(value, part);
    } else if (/^(?:any|one|all)Of$/.test(key) && listOf(value).length > 0) {
      // Arguments are coerced, so that one value can fit several choices of a `oneOf`.
      kept[key.replace('one', 'any')] = listOf(value).map((inner) => clean(inner, root, false, true));
    } else if (key === 'required' && Array.isArray(value)) {
      kept[key] = value.filter((name) => typeof name === 'string');
    } else if ((key === 'items' || key === 'additionalProperties') && isRecord(value))
      kept[key] = part(value);
    else if (
      (TEXTS.includes(key) && typeof value === 'string') ||
      (BOUNDS.test(key) && typeof value === 'number') ||
      ((key === 'enum' || key === 'examples') && listOf(value).length > 0) ||
      (key === 'pattern' && typeof value === 'string' && isUsable(value)) ||
      (key === '$ref' && referent(root, value)) ||
      (key === 'default' && takesDefault && value !== null) ||
      (key === 'additionalProperties' && value === false) ||
      key === 'const'
    )
      kept[key] = value;
  }
  return kept;
}

/** One plain form of a schema: its reference followed, `allOf` merged, and its first choice but null taken. */
export function plainForm(schema: unknown, root: Fields, seen = new Set<unknown>()): Fields {
  if (!isRecord(schema) || seen.has(schema)) return {};
  seen.add(schema);
  const { $ref, allOf, anyOf, ...own } = schema;
  const choice = listOf(anyOf).find((form) => isRecord(form) && form.type !== 'null');
  const forms = [referent(root, $ref), ...listOf(allOf), choice].map((form) => plainForm(form, root, seen));
  forms.push(own);
  const merged: Fields = Object.assign({}, ...forms);
  const properties = Object.fromEntries(forms.flatMap((form) => Object.entries(propertiesOf(form))));
  const type = [merged.type].flat().find((name) => name !== 'null');
  return {
    ...merged,
    type: type ?? (merged.properties ? 'object' : merged.items ? 'array' : undefined),
    properties,
    required: [...new Set(forms.flatMap(requiredOf))],
  };
}

/** A tool's schema, with every argument declared at the top, where rules look for it. */
export function cleanSchema(schema: Fields): Fields {
  const root = clean(schema, schema);
  const { $ref, allOf, anyOf, ...own } = root;
  if (!$ref && !allOf && !anyOf) return root;
  const { properties, required } = plainForm({ ...own, $ref, allOf }, root);
  const optional = listOf(anyOf).flatMap((form) => Object.entries(propertiesOf(plainForm(form, root))));
  // An argument that several choices declare may take any of their forms.
  const choices = mapValues(Object.fromEntries(optional), (only, name) => {
    const forms = optional.filter(([other]) => other === name).map(([, form]) => form);
    return forms.length > 1 ? { anyOf: forms } : only;
  });
  return {
    ...own,
    properties: { ...choices, ...(properties as Fields) },
    required,
    ...(anyOf ? { anyOf } : {}),
  };
}
