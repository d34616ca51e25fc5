import DataLoader from 'dataloader';
import type { Caller } from '../../modules/auth/caller.ts';
import type { ApiServices } from '../services.ts';
import type { Context, Session } from './context.ts';

type Load<Args, Result> = (
  services: ApiServices,
  caller: Caller,
  ids: readonly string[],
  args: Args,
) => Promise<Result[]>;

/** A resolver that loads its field for all of a request's parents at once. It never caches, so a subscription stays fresh. */
export function forAllParents<Args, Result>(load: Load<Args, Result>) {
  const loadersOf = new WeakMap<Session, Map<string, DataLoader<string, Result>>>();
  return (parent: { id: string }, args: Args, { session }: Context): Promise<Result> => {
    const loaders = loadersOf.get(session) ?? new Map<string, DataLoader<string, Result>>();
    const key = JSON.stringify(args);
    const loader =
      loaders.get(key) ??
      new DataLoader((ids: readonly string[]) => load(session.services, session.caller, ids, args), {
        cache: false,
      });
    loadersOf.set(session, loaders.set(key, loader));
    return loader.load(parent.id);
  };
}
