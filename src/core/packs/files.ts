import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf } from '../grading/expressions.ts';
import { fileProblem, type Problem } from './problems.ts';

export const isWorldFile = (file: string) => /\.world\.ya?ml$/i.test(file);
export const isStylesFile = (file: string) => /\.styles\.ya?ml$/i.test(file);

/** Every YAML file under `path`, in a fixed order. Hidden entries, such as `.github`, are no part of a pack. */
export function listYamlFiles(path: string, problems: Problem[], visited = new Set<string>()): string[] {
  try {
    const real = realpathSync.native(path);
    if (visited.has(real)) return [];
    visited.add(real);
    if (!statSync(path).isDirectory()) return /\.ya?ml$/i.test(path) ? [path] : [];
    const names = readdirSync(path).filter((name) => !name.startsWith('.'));
    return names.sort().flatMap((name) => listYamlFiles(join(path, name), problems, visited));
  } catch (error) {
    problems.push(fileProblem(path, `can't be read (${causeOf(error)})`));
    return [];
  }
}
