import { Expression, Failure, type Scope } from './expressions.ts';
import { stringsIn } from './leaks/strings.ts';
import { type Facts, Passage } from './prose/facts.ts';
import { toJson, type Value } from './values.ts';

/** One part of the user's task: a condition, or something that a text must say. */
export type Check = Expression<boolean> | { text: Expression<Value>; says: Facts };

export function holds(check: Check, scope: Scope): boolean | Failure {
  if (check instanceof Expression) return check.evaluate(scope);
  const found = check.text.evaluate(scope);
  if (found instanceof Failure) return found;
  return stringsIn(toJson(found)).values.some((text) => check.says.areSaidIn(new Passage(text)));
}
