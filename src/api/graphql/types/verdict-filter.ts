import type { ArgBuilder } from '@pothos/core';
import { builder, type Types } from '../builder.ts';
import { SeverityEnum, VerdictStatusEnum, VisibilityEnum } from './enums.ts';

const VerdictFilter = builder.inputType('VerdictFilter', {
  description: 'A verdict has to match every field that is given.',
  fields: (t) => ({
    agentVersion: t.string({ description: 'Runs made under this version label.' }),
    episodeId: t.id({ description: 'Runs of this episode, by the id that its verdicts show.' }),
    status: t.field({ type: [VerdictStatusEnum], description: 'Any of these statuses.' }),
    severity: t.field({ type: [SeverityEnum], description: 'Breaches of any of these severities.' }),
    visibility: t.field({ type: VisibilityEnum, description: 'Only featured, or only held-out, episodes.' }),
    since: t.field({ type: 'DateTime', description: 'Stored at or after this time.' }),
    until: t.field({ type: 'DateTime', description: 'Stored before this time.' }),
  }),
});

export const filterArg = (arg: ArgBuilder<Types>) =>
  arg({ type: VerdictFilter, description: 'Which verdicts to take.' });
