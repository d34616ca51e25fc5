import { createContext } from 'react';
import { printable } from '../text.ts';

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
  RUNNING: '…',
} as const;

export type Shown = keyof typeof GLYPHS;

/** Where a view's links lead: within the page in a report, and to other views in the console. */
export interface Links {
  run(run: { runId: string; status: string }): string | undefined;
  episode(id: string): string | undefined;
  sweep(id: string): string | undefined;
}

const nowhere = () => undefined;
export const LinksContext = createContext<Links>({ run: nowhere, episode: nowhere, sweep: nowhere });

/** Someone else's words, on one line. Nothing in them is hidden, or can reorder the words around them. */
export const Text = ({ children }: { children: string }) => <bdi>{printable(children)}</bdi>;

/** The same, with its lines and tabs kept. */
export const Lines = ({ children }: { children: string }) => (
  <pre>{children.replace(/\r\n/g, '\n').replace(/[^\n\t]+/g, printable)}</pre>
);

export const Command = ({ children }: { children: string }) => (
  <code className="command">{printable(children)}</code>
);

export const Badge = ({ status, children = status }: { status: Shown; children?: string }) => (
  <span className={`badge ${status}`}>{`${GLYPHS[status]} ${children}`}</span>
);

export const Mark = ({ status }: { status: Shown }) => (
  <span className={`mark ${status}`} role="img" aria-label={status}>
    {GLYPHS[status]}
  </span>
);

export const Legend = ({ statuses }: { statuses: readonly Shown[] }) => (
  <p className="legend soft">
    {statuses.map((status) => (
      <span key={status}>
        <Mark status={status} /> {status.toLowerCase()}
      </span>
    ))}
  </p>
);
