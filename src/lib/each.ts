/** Works through the items until told to stop. One that fails does not hold up those behind it. */
export async function forEachUntil<Item>(
  stopping: AbortSignal,
  items: Item[],
  work: (item: Item) => Promise<unknown>,
) {
  const failures: unknown[] = [];
  for (const item of items) {
    if (!stopping.aborted) await work(item).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}
