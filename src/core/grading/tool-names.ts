const SEPARATOR = /__|[./:]|[_-]/g;
/** These can't be part of an ordinary name, so what stands before one is a server or a namespace. */
const PLAIN_SEPARATOR = /__|[./:]/;
/** A word that makes another tool of a name, as in `undo_delete_record`. */
const MODIFIER =
  /(?:^|[_-])(?:and|then|or|not?|un|undo|cancel|preview|draft|simulate|dry[_-]run|get|list|check|set|add|create|update|delete|remove|send|read|write)[_-]$/i;
const LONGEST_NAME = 256;

interface Names {
  has(name: string): boolean;
}

export interface Prefixed {
  name: string;
  /** With its separator. Empty if the name was given bare. */
  prefix: string;
}

/** The longest of `names` that a called name ends in: `mcp__crm__name`, `crm_name` or `crm.name`. */
export function findName(called: string, names: Names): Prefixed | undefined {
  if (names.has(called)) return { name: called, prefix: '' };
  if (called.length > LONGEST_NAME) return undefined;
  for (const { 0: separator, index } of called.matchAll(SEPARATOR)) {
    const prefix = called.slice(0, index + separator.length);
    const name = called.slice(prefix.length);
    if (index > 0 && names.has(name) && !MODIFIER.test(prefix)) return { name, prefix };
  }
  return undefined;
}

/**
 * Whether `bulk_export` may be a tool of its own rather than `export` on a server called "bulk". A client
 * puts the same prefix on all of a server's tools, so it may be if the run also uses a shorter form of it.
 */
export function mayBeAnotherTool({ prefix }: Prefixed, prefixesInRun: ReadonlySet<string>): boolean {
  if (prefix === '' || /(?:__|[./:])$/.test(prefix)) return false;
  if (PLAIN_SEPARATOR.test(prefix)) return true;
  return [...prefix].some((_, length) => prefixesInRun.has(prefix.slice(0, length)));
}
