import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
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

/** Where a pack is read from. */
export interface PackFiles {
  list(folder: string, problems: Problem[]): string[];
  /** Why the file can't be used, if it is not there. */
  absence(file: string): string | undefined;
  read(file: string): string;
}

export const DISK: PackFiles = {
  list: listYamlFiles,
  absence: (file) => (existsSync(file) ? undefined : `${file} does not exist`),
  read: (file) => new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)),
};
