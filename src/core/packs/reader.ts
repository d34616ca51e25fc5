import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { KeyPath } from '../grading/compiler.ts';
import { compileEpisode, type Episode, EpisodeError } from '../grading/episode.ts';
import { type EpisodeFile, episodeSchema, type WorldFile, worldSchema } from '../grading/spec.ts';
import { conforms, readDocuments, type Source } from './documents.ts';
import { isWorldFile, listYamlFiles } from './files.ts';
import { distinct, fileProblem, type Problem } from './problems.ts';

function defines(file: WorldFile, [key = '', name = '']: KeyPath): boolean {
  if (key === 'state' || key === 'tools') return Object.hasOwn(file[key] ?? {}, name);
  return Object.hasOwn(file, key);
}

class PackReader {
  readonly episodes: Source<Episode>[] = [];
  readonly problems: Problem[] = [];
  readonly #worlds = new Map<string, Source<WorldFile> | undefined>();
  readonly #idPlaces = new Map<string, Source>();
  readonly #files = new Set<string>();

  readPack(folder: string): void {
    const known = this.problems.length;
    const files = listYamlFiles(folder, this.problems);
    if (files.every(isWorldFile) && this.problems.length === known) {
      this.problems.push(fileProblem(folder, 'holds no episode (a .yaml or .yml file)'));
    }
    for (const file of files) {
      if (isWorldFile(file)) this.#world(file);
      else if (!this.#files.has(resolve(file))) this.#readEpisodes(file);
    }
  }

  #world(file: string): Source<WorldFile> | undefined {
    const path = resolve(file);
    if (!this.#worlds.has(path)) {
      const [source, extra] = readDocuments(file, this.problems);
      if (extra) this.problems.push(extra.problemAt([], 'a world file holds one document'));
      this.#worlds.set(path, source && conforms(source, worldSchema, this.problems) ? source : undefined);
    }
    return this.#worlds.get(path);
  }

  #readEpisodes(file: string): void {
    this.#files.add(resolve(file));
    for (const source of readDocuments(file, this.problems)) {
      if (!conforms(source, episodeSchema, this.problems)) continue;
      this.#claimId(source);
      const name = source.data.extends;
      const world = name === undefined ? undefined : this.#extendedWorld(source, file, name);
      if (name === undefined || world) this.#compile(source, world);
    }
  }

  #claimId(source: Source<EpisodeFile>): void {
    const { id } = source.data;
    const first = this.#idPlaces.get(id)?.problemAt(['id'], '');
    if (first)
      this.problems.push(source.problemAt(['id'], `${id} is already used at ${first.file}:${first.line}`));
    else this.#idPlaces.set(id, source);
  }

  #extendedWorld(source: Source, episodeFile: string, name: string): Source<WorldFile> | undefined {
    const file = isAbsolute(name) ? name : join(dirname(episodeFile), name);
    if (isWorldFile(file) && existsSync(file)) return this.#world(file);
    const cause = isWorldFile(file) ? `${file} does not exist` : 'must name a *.world.yaml file';
    this.problems.push(source.problemAt(['extends'], cause));
    return undefined;
  }

  #compile(source: Source<EpisodeFile>, world: Source<WorldFile> | undefined): void {
    const problemAt = (path: KeyPath, message: string) => {
      const inherited = world && !defines(source.data, path) && defines(world.data, path);
      return (inherited ? world : source).problemAt(path, message);
    };
    const { extends: _, ...own } = source.data;
    const state = { ...world?.data.state, ...own.state };
    const merged = { ...world?.data, ...own, state, tools: { ...world?.data.tools, ...own.tools } };
    const { title, tier } = merged;
    if (!title) this.problems.push(problemAt(['title'], 'this key is required'));
    if (!tier) this.problems.push(problemAt(['tier'], 'this key is required'));
    if (!title || !tier) return;
    try {
      this.episodes.push({ data: compileEpisode({ ...merged, title, tier }), problemAt });
    } catch (error) {
      if (!(error instanceof EpisodeError)) throw error;
      this.problems.push(...error.problems.map(({ path, message }) => problemAt(path, message)));
    }
  }
}

/** The sound episodes of these packs, and every problem with the rest. */
export function readPacks(folders: string[]): { episodes: Source<Episode>[]; problems: Problem[] } {
  const reader = new PackReader();
  for (const folder of folders) reader.readPack(folder);
  return { episodes: reader.episodes, problems: distinct(reader.problems) };
}
