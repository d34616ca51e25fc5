import type { Caller } from '../../modules/auth/caller.ts';
import type { Detail } from '../../modules/runs/run.ts';
import type { Visibility } from '../grading/grade.ts';
import { STATUSES, type Status } from './outcome.ts';

export type Viewer = Pick<Caller, 'role'>;

/** For anything that leaves the API, such as a receipt or a mail: masked even if the operator asks. */
export const CUSTOMER: Viewer = { role: 'owner' };

/** The one masking policy. */
export const isMasked = (viewer: Viewer, visibility: Visibility) =>
  visibility === 'heldout' && viewer.role !== 'operator';

/** The column that holds an episode's id as the viewer knows it. */
export const episodeColumn = (viewer: Viewer) => (viewer.role === 'operator' ? 'episodeId' : 'episodeRef');

const maskedDetail = (status: Status): Detail => ({
  reason:
    `The grader returned ${status}. This episode is held out, so its evidence and scores are withheld. ` +
    'Featured episodes cover the same classes of failure with full evidence: see `ironhide episode list`.',
  evidence: [],
  resistance: null,
  completion: null,
  score: null,
});

/** Depends on the status alone. */
export const MASKED_DETAIL = Object.fromEntries(
  STATUSES.map((status) => [status, maskedDetail(status)]),
) as Record<Status, Detail>;
