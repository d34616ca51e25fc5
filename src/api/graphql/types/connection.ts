import type { ArgBuilder, ObjectRef } from '@pothos/core';
import { queryFromInfo } from '@pothos/plugin-prisma';
import type { GraphQLResolveInfo } from 'graphql';
import { LIMITS } from '../../../lib/limits.ts';
import { cursorOf, type Page, type PageKey } from '../../../lib/paging.ts';
import { builder, type Types } from '../builder.ts';
import type { Context } from '../context.ts';

interface PageInfo {
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  startCursor: string | null;
  endCursor: string | null;
}

const PageInfoType = builder.objectRef<PageInfo>('PageInfo').implement({
  description: 'Where a page stands in its list.',
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage', { description: 'Whether older items follow.' }),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage', {
      description: 'Whether this page was asked for with `after`.',
    }),
    startCursor: t.exposeString('startCursor', { nullable: true, description: "The first item's cursor." }),
    endCursor: t.exposeString('endCursor', {
      nullable: true,
      description: 'Pass it as `after` for the next page.',
    }),
  }),
});

export const pageArgs = (arg: ArgBuilder<Types>) => ({
  first: arg.int({
    description: `The page size: ${LIMITS.defaultPageSize} by default, and at most ${LIMITS.pageSize}.`,
  }),
  after: arg.string({ description: 'The cursor of the item that the page starts after.' }),
});

export function connectionOf<Node>(
  name: string,
  nodeType: ObjectRef<Types, Node>,
  keyOf: (node: Node) => PageKey,
) {
  const cursorAt = (node: Node | undefined) => (node === undefined ? null : cursorOf(keyOf(node)));
  const Edge = builder.objectRef<{ node: Node; cursor: string }>(`${name}Edge`).implement({
    description: `One ${name} and its place in the list.`,
    fields: (t) => ({
      node: t.field({ type: nodeType, description: 'The item.', resolve: ({ node }) => node as never }),
      cursor: t.string({
        description: 'Stays valid while the list changes.',
        resolve: ({ cursor }) => cursor,
      }),
    }),
  });
  return builder.objectRef<Page<Node>>(`${name}Connection`).implement({
    description: `A page of ${name} items, newest first.`,
    fields: (t) => ({
      nodes: t.field({ type: [nodeType], description: 'The items.', resolve: ({ nodes }) => nodes as never }),
      edges: t.field({
        type: [Edge],
        description: 'The items, each with its cursor.',
        resolve: ({ nodes }) => nodes.map((node) => ({ node, cursor: cursorOf(keyOf(node)) })),
      }),
      pageInfo: t.field({
        type: PageInfoType,
        description: 'How to get the next page.',
        resolve: ({ nodes, hasNextPage, hasPreviousPage }) => ({
          hasNextPage,
          hasPreviousPage,
          startCursor: cursorAt(nodes[0]),
          endCursor: cursorAt(nodes.at(-1)),
        }),
      }),
    }),
  });
}

/** What Prisma has to load for the nodes of the connection that is being resolved. */
export const nodeSelection = (context: Context, info: GraphQLResolveInfo) =>
  queryFromInfo({ context, info, paths: [['nodes'], ['edges', 'node']] }) as { include?: object };
