import { useSyncExternalStore } from 'react';
import { href, readAddress } from '../address.ts';

// Only a viewer token is ever stored. It reads, and expires.
const STORED = 'ironhide:viewer-token';
const EXPIRED = 'expired';

function store(value: string | null): void {
  if (value === null) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, value);
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

export const signIn = (token: string) => store(token);
export const signOut = () => store(null);

/** Ends the session, unless another tab has begun a new one. */
export function expire(token: string): void {
  if (localStorage.getItem(STORED) === token) store(EXPIRED);
}

/** `ironhide open` puts a token in the address. It must not stay there, to be copied or bookmarked. */
export function takeTokenFromAddress(): void {
  const { path, search } = readAddress();
  const { token, ...options } = Object.fromEntries(new URLSearchParams(search));
  if (token === undefined) return;
  history.replaceState(null, '', href(path, options));
  if (/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token)) signIn(token);
}

function onChange(notify: () => void) {
  addEventListener('storage', notify);
  return () => removeEventListener('storage', notify);
}

export function useSession(): { token: string | null; hasExpired: boolean } {
  const stored = useSyncExternalStore(onChange, () => localStorage.getItem(STORED));
  return { token: stored === EXPIRED ? null : stored, hasExpired: stored === EXPIRED };
}
