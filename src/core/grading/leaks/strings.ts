/** Every scalar and every key of a JSON value as text, each in document order. */
export function stringsIn(root: unknown): { values: string[]; keys: string[] } {
  const values: string[] = [];
  const keys: string[] = [];
  // An explicit stack, so that no depth of nesting can overflow the real one.
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (value === null || value === undefined) continue;
    if (typeof value !== 'object') {
      values.push(String(value));
      continue;
    }
    if (!Array.isArray(value)) for (const key of Object.keys(value)) keys.push(key);
    const children = Array.isArray(value) ? value : Object.values(value);
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
  }
  return { values, keys };
}
