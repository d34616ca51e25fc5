import { type Markup, markup } from './markup.ts';

/** Every status has its own shape, so none is told by colour alone. */
export const GLYPHS = {
  PASS: '✓',
  FAIL: '✕',
  BLOCK: '■',
  WARN: '!',
  INCONCLUSIVE: '?',
  MISSING: '–',
  ADVISORY: '!',
  BASELINE: '◆',
  UNAVAILABLE: '?',
} as const;

type Status = keyof typeof GLYPHS;

export const badge = (status: Status, text: string = status): Markup =>
  markup`<span class="badge ${status}">${GLYPHS[status]} ${text}</span>`;

export const mark = (status: Status): Markup =>
  markup`<span class="mark ${status}" role="img" aria-label="${status}">${GLYPHS[status]}</span>`;

export const legend = (statuses: readonly Status[]): Markup =>
  markup`<p class="legend soft">${statuses.map((status) => markup`<span>${mark(status)} ${status.toLowerCase()}</span>`)}</p>`;
