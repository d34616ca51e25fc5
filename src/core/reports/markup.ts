import { escapeUTF8 } from 'entities';
import { printable } from './text.ts';

/** HTML or XML that is already safe. */
export interface Markup {
  readonly source: string;
}

type Content = Markup | string | number | false | null | readonly Content[];

function render(content: Content): string {
  if (content === false || content === null) return '';
  if (typeof content !== 'object') return escapeUTF8(printable(String(content)));
  return 'source' in content ? content.source : content.map(render).join('\n');
}

/** A template tag that keeps every value as text, unless this tag made it. A list goes one item a line. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { source: String.raw({ raw: parts }, ...values.map(render)) };
}
