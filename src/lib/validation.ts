import { z } from 'zod';
import { type FieldError, validationError } from './errors.ts';
import { isRecord } from './json.ts';
import { LIMITS } from './limits.ts';

const MOST_ERRORS_LISTED = 20;

/** One line of text that both databases store unchanged. */
const line = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not hold control characters or lone surrogates');

export const name = line(LIMITS.nameLength);
export const label = line(LIMITS.labelLength);

/** Checked without being copied: a copy would drop a `__proto__` key. */
export const jsonObject = z
  .unknown()
  .refine(isRecord, 'must be a JSON object')
  .meta({ type: 'object' }) as z.ZodType<Record<string, unknown>>;

/** `whole` names the input itself. */
export function fieldErrors(error: z.ZodError, whole = 'body'): FieldError[] {
  return error.issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], message: 'is not a known field' }))
        : [issue],
    )
    .slice(0, MOST_ERRORS_LISTED)
    .map(({ path, message }) => ({ field: path.join('.').slice(0, LIMITS.nameLength) || whole, message }));
}

const wording: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => (issue.input === undefined ? 'is required' : undefined),
};

export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole?: string,
): z.output<Schema> {
  const result = schema.safeParse(input, wording);
  if (!result.success) throw validationError(fieldErrors(result.error, whole));
  return result.data;
}
