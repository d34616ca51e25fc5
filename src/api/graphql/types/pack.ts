import { toDate } from '../../../lib/time.ts';
import { visibilityOf } from '../../../modules/catalog/pack-catalog.ts';
import { pushPack, removePack, setGrant } from '../../../modules/packs/changes.ts';
import { pagePacks, selectPack, visibleGrants } from '../../../modules/packs/packs.ts';
import type { Pack } from '../../../storage/generated/sqlite/client.ts';
import { builder } from '../builder.ts';
import { AccountType } from './account.ts';
import { connectionOf, nodeSelection, pageArgs } from './connection.ts';
import { VisibilityEnum } from './enums.ts';

const PackGrantType = builder.prismaObject('PackGrant', {
  description: 'An account that the operator has given a pack to.',
  fields: (t) => ({
    accountId: t.exposeID('accountId', { description: "The account's id." }),
    account: t.relation('account', { type: AccountType, description: 'The account.' }),
  }),
});

const PackType = builder.prismaObject('Pack', {
  description: 'Episodes that an account or the operator has pushed. `episodes(pack:)` lists them.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Starts with `pck_`.' }),
    name: t.exposeString('name', { description: "Its episodes' ids start with this and a colon." }),
    accountId: t.exposeID('accountId', {
      nullable: true,
      description: "Whose it is. Null for the operator's.",
    }),
    visibility: t.field({
      type: VisibilityEnum,
      description: "An account's own is featured, and the operator's is held out.",
      resolve: visibilityOf,
    }),
    episodeCount: t.exposeInt('episodeCount', { description: 'How many episodes it has.' }),
    pushedAt: t.field({
      type: 'DateTime',
      description: 'When it was last pushed.',
      resolve: ({ pushedAt }) => toDate(pushedAt),
    }),
    grants: t.relation('grants', {
      type: PackGrantType,
      description: 'Who has been given it. An account sees only itself.',
      query: (_args, { session }) => visibleGrants(session.caller),
    }),
  }),
});

const PackConnection = connectionOf<Pack>('Pack', PackType, (pack) => pack);

const PackPayload = builder.objectRef<Pack>('PackPayload').implement({
  description: 'A pack that was pushed, given or withdrawn.',
  fields: (t) => ({
    pack: t.prismaField({
      type: PackType,
      nullable: true,
      description: 'The pack, as it is now.',
      resolve: (query, { id }, _args, { session }) => selectPack(session.services, session.caller, id, query),
    }),
  }),
});

const RemovePackPayload = builder.objectRef<Pack>('RemovePackPayload').implement({
  description: 'The result of a removal.',
  fields: (t) => ({ packId: t.exposeID('id', { description: 'The id that the pack had.' }) }),
});

const PackFileInput = builder.inputType('PackFileInput', {
  description: "One of a pack's YAML files.",
  fields: (t) => ({
    path: t.string({ required: true, description: 'Its path in the pack, such as `crm/export.yaml`.' }),
    text: t.string({ required: true, description: 'Its content.' }),
  }),
});

const PushPackInput = builder.inputType('PushPackInput', {
  description: 'A whole pack.',
  fields: (t) => ({
    name: t.string({
      required: true,
      description: 'Up to 50 letters, digits, dots, dashes and underscores.',
    }),
    files: t.field({
      type: [PackFileInput],
      required: true,
      description: 'Its episodes, worlds and styles.',
    }),
  }),
});

const PACK_ARG = { required: true, description: "The pack's name or id." } as const;

builder.queryFields((t) => ({
  pack: t.prismaField({
    type: PackType,
    nullable: true,
    description: 'One pack.',
    args: { pack: t.arg.id(PACK_ARG) },
    resolve: (query, _root, { pack }, { session }) =>
      selectPack(session.services, session.caller, pack, query),
  }),
  packs: t.field({
    type: PackConnection,
    description: "The account's own packs, and those that it has been given.",
    args: pageArgs(t.arg),
    resolve: (_root, args, context, info) =>
      pagePacks(context.session.services, context.session.caller, args, nodeSelection(context, info)),
  }),
}));

builder.mutationFields((t) => {
  const grantField = (given: boolean, description: string) =>
    t.field({
      type: PackPayload,
      nullable: true,
      description,
      args: {
        pack: t.arg.id(PACK_ARG),
        accountId: t.arg.id({ required: true, description: "The account's id." }),
      },
      resolve: (_root, { pack, accountId }, { session }) =>
        setGrant(session.services, session.caller, pack, { accountId }, given),
    });
  return {
    pushPack: t.field({
      type: PackPayload,
      nullable: true,
      description: 'Stores a pack, in place of any with its name. Owner or operator, whose pack is held out.',
      extensions: { cost: 300_000 },
      args: { input: t.arg({ type: PushPackInput, required: true, description: 'The pack.' }) },
      resolve: (_root, { input }, { session }) => pushPack(session.services, session.caller, input),
    }),
    removePack: t.field({
      type: RemovePackPayload,
      nullable: true,
      description: 'Removes a pack. Its runs stay. Owner or operator.',
      args: { pack: t.arg.id(PACK_ARG) },
      resolve: (_root, { pack }, { session }) => removePack(session.services, session.caller, pack),
    }),
    givePack: grantField(true, "Gives one of the operator's packs to an account. Operator only."),
    withdrawPack: grantField(false, 'Takes a pack back from an account. Operator only.'),
  };
});
