import { episodeColumn } from '../../core/verdict/mask.ts';
import { type OutcomeFilter, outcomeKeys } from '../../core/verdict/outcome.ts';
import { invalidField } from '../../lib/errors.ts';
import type { Micros } from '../../lib/time.ts';
import { END_OF_TIME } from '../../lib/time.ts';
import { label, name } from '../../lib/validation.ts';
import { type Sql, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';

/** Only values that the mask leaves visible can be filtered on. */
export interface VerdictFilter extends OutcomeFilter {
  agentVersion?: string | null | undefined;
  episodeId?: string | null | undefined;
  since?: Date | null | undefined;
  until?: Date | null | undefined;
}

export interface CheckedFilter {
  agentVersion: string | null;
  episodeId: string | null;
  /** Null is any. */
  outcomes: string[] | null;
  since: Micros;
  until: Micros;
}

const clampTime = (date: Date) => Math.min(Math.max(date.getTime() * 1000, 0), END_OF_TIME);

function checkText(field: string, text: string | null | undefined, schema: typeof label): string | null {
  if (text == null) return null;
  const problem = schema.safeParse(text).error?.issues[0];
  if (problem) throw invalidField(`filter.${field}`, problem.message);
  return text;
}

export const checkFilter = (filter: VerdictFilter): CheckedFilter => ({
  agentVersion: checkText('agentVersion', filter.agentVersion, label),
  // With its pack before it, an id can be longer than a label.
  episodeId: checkText('episodeId', filter.episodeId, name),
  outcomes: filter.status || filter.severity || filter.visibility ? outcomeKeys(filter) : null,
  since: filter.since ? clampTime(filter.since) : 0,
  until: filter.until ? clampTime(filter.until) : END_OF_TIME,
});

/** Conditions on a table aliased `x` that has a run's version and episode columns. */
export function labelConditions(caller: Caller, { agentVersion, episodeId }: CheckedFilter): Sql[] {
  const conditions = agentVersion === null ? [] : [sql`x."agentVersion" = ${agentVersion}`];
  if (episodeId === null) return conditions;
  const byRef = episodeColumn(caller) === 'episodeRef';
  return [...conditions, byRef ? sql`x."episodeRef" = ${episodeId}` : sql`x."episodeId" = ${episodeId}`];
}
