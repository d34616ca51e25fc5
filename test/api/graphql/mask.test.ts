import { readFileSync } from 'node:fs';
import { buildSchema } from 'graphql';
import { expect, it } from 'vitest';
import { schema } from '../../../src/api/graphql/schema.ts';
import { MASK } from '../../../src/core/verdict/mask.ts';
import { packagePath } from '../../../src/lib/paths.ts';

const published = buildSchema(readFileSync(packagePath('schema.graphql'), 'utf8'));
const fields = Object.values(published.getTypeMap()).flatMap((type) =>
  type.getInterfaces && !type.name.startsWith('__')
    ? Object.values(type.getFields()).map(({ name, astNode }) => ({
        type: type.name,
        name,
        maskedAs: astNode.directives.find((each) => each.name.value === 'masked')?.arguments[0].value.value,
      }))
    : [],
);

it('marks every field that has the name of a protected one', () => {
  const unmarked = fields.filter(({ name, maskedAs }) => name in MASK && maskedAs !== MASK[name].as);
  // The first is a code that says only whether the episode has changed. The second's whole type is protected.
  expect(unmarked.map(({ type, name }) => `${type}.${name}`)).toEqual([
    'ReproPayload.reason',
    'Transcript.evidence',
  ]);
});

it('withholds a protected value even from a view that was left unmasked', () => {
  const guarded = fields.filter(({ maskedAs }) => maskedAs && maskedAs !== 'ALIAS');
  expect(guarded.length).toBeGreaterThan(10);
  for (const { type, name } of guarded) {
    const resolve = (masked) =>
      schema
        .getType(type)
        .getFields()
        [name].resolve({ masked, status: 'FAIL', tier: 'C', [name]: 'SECRET' }, {}, {}, { fieldName: name });
    // A transcript is loaded, and is no part of the view.
    if (name === 'transcript') expect([resolve(true), resolve(undefined)]).toEqual([null, null]);
    else expect(resolve(false)).toBe('SECRET');
    expect(JSON.stringify([resolve(true), resolve(undefined)])).not.toContain('SECRET');
  }
});
