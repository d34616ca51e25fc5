import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { exceedsDepth } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { KeyPath } from '../grading/compiler.ts';
import { causeOf } from '../grading/expressions.ts';
import type { PackFiles } from './files.ts';
import { fileProblem, type Problem } from './problems.ts';

/** One YAML document's content, and the means to point at a key of it. */
export interface Source<T = unknown> {
  data: T;
  problemAt(path: KeyPath, message: string): Problem;
}

/** Where the deepest existing key of `path` starts. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && `${key}` === `${step}`)
      : undefined;
    const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

function syntaxFaults(document: Document): { offset: number; message: string }[] {
  const faults: { offset: number; message: string }[] = [];
  visit(document, {
    Alias(_, alias, ancestors) {
      if (!ancestors.some((node) => isNode(node) && 'anchor' in node && node.anchor === alias.source)) return;
      faults.push({
        offset: alias.range?.[0] ?? 0,
        message: `*${alias.source} is used inside its own anchor`,
      });
    },
    // YAML would take the `!` of `if: ! approved` for a tag and drop it, which inverts the condition.
    Scalar(_, { tag, range }) {
      if (!tag?.startsWith('!')) return;
      faults.push({ offset: range?.[0] ?? 0, message: 'a value that starts with ! must be put in quotes' });
    },
  });
  if (faults.length > 0) return faults;
  return [...document.errors, ...document.warnings].map(({ pos, message }) => ({ offset: pos[0], message }));
}

/** The file's documents, less the empty ones and those whose faults were added to `problems`. */
export function readDocuments(files: PackFiles, file: string, problems: Problem[]): Source[] {
  const lineCounter = new LineCounter();
  const lineOf = (offset: number) => lineCounter.linePos(offset).line;
  const known = problems.length;
  const sources: Source[] = [];
  try {
    const text = files.read(file);
    for (const document of parseAllDocuments(text, { lineCounter, merge: true, prettyErrors: false })) {
      const faults = syntaxFaults(document);
      for (const { offset, message } of faults)
        problems.push({ file, line: lineOf(offset), key: '', message });
      const data: unknown = faults.length > 0 ? null : document.toJS({ maxAliasCount: LIMITS.yamlAliases });
      if (data === null) continue;
      if (exceedsDepth(data, LIMITS.jsonDepth))
        throw new Error(`it nests more than ${LIMITS.jsonDepth} deep`);
      sources.push({
        data,
        problemAt: (path, message) => ({
          file,
          line: lineOf(offsetOf(document, path)),
          key: path.join('.'),
          message,
        }),
      });
    }
  } catch (error) {
    problems.push(fileProblem(file, `can't be read (${causeOf(error)})`));
  }
  if (sources.length === 0 && problems.length === known)
    problems.push(fileProblem(file, 'the file is empty'));
  return sources;
}

/** Notes each fault. Unknown keys alone leave the rest fit to be checked further. */
export function conforms<T>(source: Source, schema: z.ZodType<T>, problems: Problem[]): source is Source<T> {
  const { error } = schema.safeParse(source.data, {
    jitless: true,
    error: ({ input }) => (input === undefined ? 'this key is required' : undefined),
  });
  for (const issue of error?.issues ?? []) {
    const path = issue.path as KeyPath;
    if (issue.code !== 'unrecognized_keys') problems.push(source.problemAt(path, issue.message));
    else problems.push(...issue.keys.map((key) => source.problemAt([...path, key], 'unknown key')));
  }
  return error?.issues.every(({ code }) => code === 'unrecognized_keys') ?? true;
}
