import { type Fields, isRecord } from '../../../lib/json.ts';

/** The value's fields, or none if it is no object. For what may be left out and holds no call. */
export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

const snakeCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Python's SDKs spell in snake case what JavaScript's spell in camel case. */
export const field = (record: Fields, key: string): unknown => record[key] ?? record[snakeCase(key)];

export const bothCases = (keys: string[]): string[] => keys.flatMap((key) => [key, snakeCase(key)]);
