import SchemaBuilder from '@pothos/core';
import PrismaPlugin from '@pothos/plugin-prisma';
import type PrismaTypes from '../../storage/generated/pothos.ts';
import { getDatamodel } from '../../storage/generated/pothos.ts';
import type { Context } from './context.ts';
import { MASK_PLUGIN } from './mask-plugin.ts';

interface SchemaTypes {
  Context: Context;
  PrismaTypes: PrismaTypes;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    Date: { Input: Date; Output: Date };
    DateTime: { Input: Date; Output: Date };
    JSON: { Input: unknown; Output: unknown };
    JSONObject: { Input: Record<string, unknown>; Output: object };
    JWT: { Input: string; Output: string };
    URL: { Input: URL; Output: string };
  };
}

export type Types = PothosSchemaTypes.ExtendDefaultTypes<SchemaTypes>;

export const builder = new SchemaBuilder<SchemaTypes>({
  plugins: [PrismaPlugin, MASK_PLUGIN],
  defaultFieldNullability: false,
  prisma: { client: ({ session }) => session.services.db.prisma, dmmf: getDatamodel() },
});

builder.queryType({ description: 'Reads. An object of another tenant is null, as if it did not exist.' });
builder.mutationType({ description: 'Actions. A refusal carries the REST error code in `extensions.code`.' });
builder.subscriptionType({ description: 'Streams, over server-sent events.' });

/** An enum whose values are stored in any letter case and shown in capitals. */
export function describedEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
) {
  const entries = Object.entries<string>(values).map(([value, meaning]) => [
    value.toUpperCase(),
    { value: value as Value, description: meaning },
  ]);
  return builder.enumType(name, {
    description,
    values: Object.fromEntries(entries) as Record<string, { value: Value; description: string }>,
  });
}
