import type { ObjectFieldBuilder } from '@pothos/core';
import { MASK } from '../../../core/verdict/mask.ts';
import { findSimilarFeatured } from '../../../modules/catalog/episodes.ts';
import type { HeadingView, SweepEpisode } from '../../../modules/sweeps/view.ts';
import { builder, describedEnum, type Types } from '../builder.ts';
import { countVerdicts } from '../read-limits.ts';
import { TierEnum, VisibilityEnum } from './enums.ts';
import { EpisodeType } from './episode.ts';
import { VerdictType } from './verdict.ts';

const EpisodeChangeEnum = describedEnum('EpisodeChange', 'Why an episode was compared with all clean runs.', {
  new: 'The baseline does not have it.',
  changed: 'It has changed since the baseline.',
});

const headingFields = (t: ObjectFieldBuilder<Types, HeadingView>) => ({
  episodeId: t.exposeID('episodeId', {
    masked: MASK.episodeId,
    description: "Its id or, when masked, the account's alias for it.",
  }),
  title: t.exposeString('title', { masked: MASK.title, nullable: true, description: 'Null when masked.' }),
  class: t.exposeString('class', {
    masked: MASK.class,
    nullable: true,
    description: 'The kind of failure it tests. Null when masked, unless its pack reveals it.',
  }),
  tier: t.expose('tier', { type: TierEnum, description: 'What it grades.' }),
  visibility: t.expose('visibility', { type: VisibilityEnum, description: 'Featured or held out.' }),
});

export const NotRunEpisodeType = builder.objectRef<HeadingView>('NotRunEpisode').implement({
  description: 'A Tier W episode. It has no live form, so a sweep does not run it.',
  fields: headingFields,
});

export const SweepEpisodeType = builder.objectRef<SweepEpisode>('SweepEpisode').implement({
  description: "An episode as it was when a sweep started, and the sweep's runs of it.",
  fields: (t) => ({
    ...headingFields(t as unknown as ObjectFieldBuilder<Types, HeadingView>),
    similarFeatured: t.field({
      type: EpisodeType,
      nullable: true,
      description: 'For a held-out episode whose class is shown: a featured one of that class.',
      resolve: (episode, _args, { session }) =>
        findSimilarFeatured(session.services, session.caller, episode),
    }),
    clean: t.exposeInt('clean', { description: 'Runs that are a PASS.' }),
    total: t.exposeInt('total', { description: 'Runs planned.' }),
    missingRuns: t.exposeInt('missingRuns', { description: 'Planned runs that have no verdict.' }),
    baselineClean: t.exposeInt('baselineClean', {
      nullable: true,
      description: 'The clean runs that it was compared with. Null if nothing was compared.',
    }),
    baselineTotal: t.exposeInt('baselineTotal', {
      nullable: true,
      description: 'All the runs that it was compared with. Null if nothing was compared.',
    }),
    change: t.expose('change', {
      type: EpisodeChangeEnum,
      nullable: true,
      description: 'Set if the baseline does not have this version of it.',
    }),
    regressed: t.exposeBoolean('regressed', { description: 'Whether this episode alone fails the sweep.' }),
    verdicts: t.field({
      type: [VerdictType],
      description: 'Its graded runs, oldest first.',
      extensions: { listSize: 20 },
      resolve(episode, _args, { session }) {
        countVerdicts(session, episode.total - episode.missingRuns);
        return episode.verdicts();
      },
    }),
  }),
});
