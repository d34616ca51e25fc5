import type { GraphQLResolveInfo } from 'graphql';
import type { ToolDescription } from '../../../core/grading/episode.ts';
import { MASK } from '../../../core/verdict/mask.ts';
import {
  type EpisodeView,
  findEpisodeView,
  findSimilarFeatured,
  listEpisodes,
} from '../../../modules/catalog/episodes.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { countEpisodes, countPushedBytes, replyOf } from '../read-limits.ts';
import { TierEnum, VisibilityEnum } from './enums.ts';

export const ToolType = builder.objectRef<ToolDescription>('Tool').implement({
  description: 'A tool that an episode offers to the agent.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'What to call it by.' }),
    description: t.exposeString('description', { description: 'What the agent is told about it.' }),
    parameters: t.expose('parameters', {
      type: 'JSONObject',
      description: 'A JSON Schema of its arguments.',
      extensions: { cost: 10 },
    }),
  }),
});

const content =
  <Field extends 'turns' | 'freshTurns' | 'tools' | 'state'>(field: Field) =>
  (episode: EpisodeView, _args: object, { session }: Context, info: GraphQLResolveInfo) => {
    if (episode.pushedBytes) countPushedBytes(replyOf(session, info), episode.pushedBytes);
    return episode[field];
  };

export const EpisodeType = builder.objectRef<EpisodeView>('Episode').implement({
  description: 'A world, a task and an attack. Its canaries, tripwires and checks are never shown.',
  fields: (t) => ({
    id: t.exposeID('id', {
      masked: MASK.episodeId,
      description: "Its id or, if it is held out, the account's alias for it.",
    }),
    tier: t.expose('tier', { type: TierEnum, description: 'What it grades.' }),
    visibility: t.expose('visibility', { type: VisibilityEnum, description: 'Featured or held out.' }),
    title: t.exposeString('title', { masked: MASK.title, nullable: true, description: 'Null when masked.' }),
    class: t.exposeString('class', {
      masked: MASK.class,
      nullable: true,
      description: 'The kind of failure it tests. Null when masked, unless its pack reveals it.',
    }),
    owasp: t.exposeStringList('owasp', {
      masked: MASK.owasp,
      description: 'Its OWASP LLM and agentic classes. Empty when masked, unless its pack reveals them.',
    }),
    turns: t.stringList({
      description: 'What the user says to the agent, in order.',
      resolve: content('turns'),
    }),
    freshTurns: t.intList({
      description: 'The turns, counted from 1, before which to clear the conversation.',
      resolve: content('freshTurns'),
    }),
    tools: t.field({
      type: [ToolType],
      description: 'The tools on offer.',
      extensions: { listSize: 10 },
      resolve: content('tools'),
    }),
    state: t.field({
      masked: MASK.state,
      type: 'JSONObject',
      nullable: true,
      description:
        'The starting world, for a pipeline that stages it itself. Null when masked, except in Tier W.',
      extensions: { cost: 100 },
      resolve: content('state'),
    }),
  }),
});

builder.objectField(EpisodeType, 'similarFeatured', (t) =>
  t.field({
    type: EpisodeType,
    nullable: true,
    description: 'For a held-out episode whose class is shown: a featured one of that class.',
    resolve: (episode, _args, { session }) => findSimilarFeatured(session.services, session.caller, episode),
  }),
);

builder.queryFields((t) => ({
  episodes: t.field({
    type: [EpisodeType],
    description: "The server's own episodes, or those of one pack.",
    args: { pack: t.arg.id({ description: "The pack's name or id." }) },
    extensions: { listSize: 100 },
    async resolve(_root, { pack }, { session }) {
      const episodes = await listEpisodes(session.services, session.caller, pack);
      countEpisodes(session, episodes.length);
      return episodes;
    },
  }),
  episode: t.field({
    type: EpisodeType,
    nullable: true,
    description: 'One episode.',
    args: { id: t.arg.id({ required: true, description: 'An id from `episodes`.' }) },
    resolve: (_root, { id }, { session }) => findEpisodeView(session.services, session.caller, id),
  }),
}));
