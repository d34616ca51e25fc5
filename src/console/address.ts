import { useSyncExternalStore } from 'react';

// A view's path and options stand after the `#`, so the console needs no route of the server's.

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

export function readAddress(): { path: string; search: string } {
  const [path, search = ''] = location.hash.slice(1).split('?');
  return { path: path || '/', search };
}

export function go(to: string): void {
  location.hash = to;
}

export const usePath = (): [string, typeof go] => [
  useSyncExternalStore(onHashChange, () => readAddress().path),
  go,
];

export const useOptions = (): Record<string, string | undefined> =>
  Object.fromEntries(new URLSearchParams(useSyncExternalStore(onHashChange, () => readAddress().search)));

/** The link to a view. An option with no value is left out. */
export function href(path: string, options: Record<string, string | number | null | undefined> = {}): string {
  const given = Object.entries(options).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}
