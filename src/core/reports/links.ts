import { printable } from './text.ts';

// The colon in a pack's episode stays, since the console's router would not decode it.
const under = (folder: string) => (id: string) =>
  `/${folder}/${encodeURIComponent(printable(id)).replaceAll('%3A', ':')}`;

/** The web console's views. Each path stands after the `#` of the server's root. */
export const PATHS = {
  agent: under('agents'),
  sweep: under('sweeps'),
  run: under('runs'),
  episode: under('episodes'),
};

export const consoleLink = (serverUrl: string, path: string) => `${serverUrl}/#${path}`;
