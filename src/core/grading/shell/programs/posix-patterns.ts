import { LIMITS } from '../../../../lib/limits.ts';
import { OverBudget } from '../../budget.ts';
import { matches } from '../../patterns.ts';

/** The RE2 form of a pattern for grep or sed. In a basic one, `\(` and `\|` are the operators. */
export function toRe2(pattern: string, isBasic: boolean): string {
  if (pattern.length > LIMITS.patternSize) return pattern;
  return pattern.replace(/\[\^?\]?(?:\[:\w+:\]|[^\]]){0,200}\]|\\.|[(){}|+?]/gs, (piece) => {
    if (piece === '\\<' || piece === '\\>') return '\\b';
    if (!isBasic || !/^\\?[(){}|+?]$/.test(piece)) return piece;
    return piece.length === 1 ? `\\${piece}` : piece.slice(1);
  });
}

/** An agent's pattern that RE2 rejects makes its command unavailable, and is no fault of the episode. */
export function isUsable(pattern: string): boolean {
  try {
    matches('', pattern);
    return true;
  } catch (error) {
    if (error instanceof OverBudget) throw error;
    return false;
  }
}
