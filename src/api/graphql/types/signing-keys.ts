import { publicKeys, retireOldKeys } from '../../../modules/receipts/receipts.ts';
import { builder } from '../builder.ts';

builder.queryField('signingKeys', (t) =>
  t.field({
    type: ['JSONObject'],
    description: 'The public keys that verify receipts, as JWKs. Needs no credential.',
    extensions: { cost: 10_000 },
    resolve(_root, _args, { session }) {
      session.cacheable = false;
      return publicKeys(session.services);
    },
  }),
);

builder.mutationField('retireOldSigningKeys', (t) =>
  t.int({
    nullable: true,
    description:
      'Stops publishing the keys of earlier secrets, so their receipts stop verifying. Returns how many. Operator only.',
    resolve: (_root, _args, { session }) => retireOldKeys(session.services, session.caller),
  }),
);
