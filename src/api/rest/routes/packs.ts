import { z } from 'zod';
import { VISIBILITIES } from '../../../core/grading/grade.ts';
import { timestamp } from '../../../lib/time.ts';
import { visibilityOf } from '../../../modules/catalog/pack-catalog.ts';
import { giveInput, pushInput, pushPack, removePack, setGrant } from '../../../modules/packs/changes.ts';
import { listPacks } from '../../../modules/packs/packs.ts';
import type { Pack } from '../../../storage/generated/sqlite/client.ts';
import { route } from '../route.ts';

const packSchema = z.object({
  pack_id: z.string(),
  name: z.string(),
  account_id: z.string().nullable().describe("Null for the operator's."),
  visibility: z.enum(VISIBILITIES),
  episode_count: z.int(),
  pushed_at: z.iso.datetime({ offset: true }),
});

const packJson = (pack: Pack): z.infer<typeof packSchema> => ({
  pack_id: pack.id,
  name: pack.name,
  account_id: pack.accountId,
  visibility: visibilityOf(pack),
  episode_count: pack.episodeCount,
  pushed_at: timestamp(Number(pack.pushedAt)),
});

export const packRoutes = [
  route({
    id: 'listPacks',
    method: 'GET',
    path: '/packs',
    summary: "The account's own packs, and those that it has been given.",
    reply: z.object({ packs: z.array(packSchema.extend({ given_to: z.array(z.string()) })) }),
    cached: true,
    handle: async ({ services, caller }) => ({
      packs: (await listPacks(services, caller)).map((pack) => ({
        ...packJson(pack),
        given_to: pack.grants.map(({ accountId }) => accountId),
      })),
    }),
  }),
  route({
    id: 'pushPack',
    method: 'POST',
    path: '/packs',
    summary: "Store a pack, in place of any with its name. The operator's is held out.",
    body: [pushInput],
    reply: packSchema,
    errors: ['owner_only', 'invalid_pack', 'name_taken', 'too_many_packs'],
    handle: async ({ services, caller, body }) => packJson(await pushPack(services, caller, body)),
  }),
  route({
    id: 'removePack',
    method: 'DELETE',
    path: '/packs/{pack}',
    summary: 'Remove a pack, by name or id. Its runs stay.',
    reply: packSchema,
    errors: ['owner_only', 'operator_only', 'pack_not_found'],
    handle: async ({ services, caller, params }) => packJson(await removePack(services, caller, params.pack)),
  }),
  route({
    id: 'givePack',
    method: 'POST',
    path: '/packs/{pack}/grants',
    summary: "Give one of the operator's packs to an account.",
    body: [giveInput],
    reply: packSchema,
    errors: ['operator_only', 'pack_not_found', 'account_not_found', 'name_taken'],
    handle: async ({ services, caller, params, body }) =>
      packJson(await setGrant(services, caller, params.pack, body, true)),
  }),
  route({
    id: 'withdrawPack',
    method: 'DELETE',
    path: '/packs/{pack}/grants/{account_id}',
    summary: 'Take a pack back from an account.',
    reply: packSchema,
    errors: ['operator_only', 'pack_not_found', 'account_not_found'],
    handle: async ({ services, caller, params }) =>
      packJson(await setGrant(services, caller, params.pack, { accountId: params.account_id }, false)),
  }),
];
