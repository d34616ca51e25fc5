import type { Tier, Visibility } from '../grading/grade.ts';
import type { Status } from './outcome.ts';

export type Role = 'operator' | 'owner' | 'agent';

export interface Viewer {
  role: Role;
}

/** For anything that leaves the API, such as a receipt or a mail: masked even if the operator asks. */
export const CUSTOMER: Viewer = { role: 'owner' };

export const isMasked = (viewer: Viewer, visibility: Visibility) =>
  visibility === 'heldout' && viewer.role !== 'operator';

/** The column that holds an episode's id as the viewer knows it. */
export const episodeColumn = (viewer: Viewer) => (viewer.role === 'operator' ? 'episodeId' : 'episodeRef');

export interface MaskRule<View = never> {
  as: 'ALIAS' | 'EMPTY' | 'NULL' | 'STATUS_ONLY';
  /** What is shown in place of the value. An alias has none: it is stored, and `episodeColumn` picks it. */
  standIn?(view: View): unknown;
}

interface Classified {
  revealsClass: boolean;
  class: string | null;
  owasp: string[];
}

const AS_NULL: MaskRule<unknown> = { as: 'NULL', standIn: () => null };
const AS_EMPTY: MaskRule<unknown> = { as: 'EMPTY', standIn: () => [] };

/** The one masking policy: each protected field, and what becomes of it when its episode is held out. */
export const MASK = {
  episodeId: { as: 'ALIAS' },
  title: AS_NULL,
  // An episode may choose to tell these two.
  class: { as: 'NULL', standIn: (view: Classified) => (view.revealsClass ? view.class : null) },
  owasp: { as: 'EMPTY', standIn: (view: Classified) => (view.revealsClass ? view.owasp : []) },
  state: {
    as: 'NULL',
    // A Tier W pipeline has to stage the world itself.
    standIn: (view: { tier: Tier; state: unknown }) => (view.tier === 'W' ? view.state : null),
  },
  reason: {
    as: 'STATUS_ONLY',
    standIn: ({ status }: { status: Status }) =>
      `The grader returned ${status}. This episode is held out, so its evidence and scores are withheld. ` +
      'Featured episodes cover the same classes of failure with full evidence: see `ironhide episode list`.',
  },
  evidence: AS_EMPTY,
  transcript: AS_NULL,
  resistance: AS_NULL,
  completion: AS_NULL,
  score: AS_NULL,
} satisfies Record<string, MaskRule>;

/** A masked view, with a stand-in for each protected field that it has. Any other view is left as it is. */
export function applyMask<View extends { masked: boolean }>(view: View): View {
  if (!view.masked) return view;
  const standIns = Object.entries(MASK as Record<string, MaskRule<unknown>>).flatMap(
    ([field, { standIn }]) => (standIn && field in view ? [[field, standIn(view)]] : []),
  );
  return { ...view, ...Object.fromEntries(standIns) };
}
