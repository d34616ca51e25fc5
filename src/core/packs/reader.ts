import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { KeyPath } from '../grading/compiler.ts';
import { compileEpisode, type Episode, EpisodeError } from '../grading/episode.ts';
import {
  type EpisodeFile,
  episodeSchema,
  type StyleSpec,
  stylesSchema,
  type WorldFile,
  worldSchema,
} from '../grading/spec.ts';
import { faultOfStyle } from '../grading/variation/wording.ts';
import { conforms, readDocuments, type Source } from './documents.ts';
import { DISK, isStylesFile, isWorldFile, type PackFiles } from './files.ts';
import { type EpisodeParts, mergeParts } from './merge.ts';
import { distinct, fileProblem, type Problem } from './problems.ts';

function defines(file: WorldFile, [key = '', name = '']: KeyPath): boolean {
  if (key === 'state' || key === 'tools' || key === 'variants') return Object.hasOwn(file[key] ?? {}, name);
  return Object.hasOwn(file, key);
}

const beside = (file: string, name: string) => (isAbsolute(name) ? name : join(dirname(file), name));

export type ReadEpisode = Source<Episode> & { parts: EpisodeParts };

class PackReader {
  readonly episodes: ReadEpisode[] = [];
  readonly problems: Problem[] = [];
  readonly #worlds = new Map<string, Source<WorldFile> | undefined>();
  readonly #styles = new Map<string, StyleSpec[] | undefined>();
  readonly #idPlaces = new Map<string, Source>();
  readonly #files = new Set<string>();

  constructor(private readonly source: PackFiles) {}

  readPack(folder: string): void {
    const known = this.problems.length;
    const files = this.source.list(folder, this.problems);
    if (files.every((file) => isWorldFile(file) || isStylesFile(file)) && this.problems.length === known) {
      this.problems.push(fileProblem(folder, 'holds no episode (a .yaml or .yml file)'));
    }
    for (const file of files) {
      if (isWorldFile(file)) this.#world(file);
      else if (isStylesFile(file)) this.#stylesIn(file);
      else if (!this.#files.has(resolve(file))) this.#readEpisodes(file);
    }
  }

  #world(file: string): Source<WorldFile> | undefined {
    const path = resolve(file);
    if (!this.#worlds.has(path)) {
      const [source, extra] = readDocuments(this.source, file, this.problems);
      if (extra) this.problems.push(extra.problemAt([], 'a world file holds one document'));
      const isSound =
        source && conforms(source, worldSchema, this.problems) && this.#inlineStyles(source, file);
      this.#worlds.set(path, isSound ? source : undefined);
    }
    return this.#worlds.get(path);
  }

  #stylesIn(file: string): StyleSpec[] | undefined {
    const path = resolve(file);
    if (!this.#styles.has(path)) {
      const known = this.problems.length;
      const [source, extra] = readDocuments(this.source, file, this.problems);
      if (extra) this.problems.push(extra.problemAt([], 'a styles file holds one document'));
      const styles = source && conforms(source, stylesSchema, this.problems) ? source : undefined;
      styles?.data.forEach((style, index) => {
        const fault = faultOfStyle(style);
        if (fault) this.problems.push(styles.problemAt([index, 'text'], fault));
      });
      this.#styles.set(path, this.problems.length === known ? styles?.data : undefined);
    }
    return this.#styles.get(path);
  }

  /** Puts a styles file's content in place of its name, so that a spec needs no file. False if it can't. */
  #inlineStyles(source: Source<WorldFile>, ownFile: string): boolean {
    const { variants } = source.data;
    if (typeof variants?.styles !== 'string') return true;
    const file = beside(ownFile, variants.styles);
    const cause = isStylesFile(file) ? this.source.absence(file) : 'must name a *.styles.yaml file';
    if (!cause) {
      const styles = this.#stylesIn(file);
      if (styles) variants.styles = styles;
      return styles !== undefined;
    }
    this.problems.push(source.problemAt(['variants', 'styles'], cause));
    return false;
  }

  #readEpisodes(file: string): void {
    this.#files.add(resolve(file));
    for (const source of readDocuments(this.source, file, this.problems)) {
      if (!conforms(source, episodeSchema, this.problems)) continue;
      this.#claimId(source);
      if (!this.#inlineStyles(source, file)) continue;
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
    const file = beside(episodeFile, name);
    const cause = isWorldFile(file) ? this.source.absence(file) : 'must name a *.world.yaml file';
    if (!cause) return this.#world(file);
    this.problems.push(source.problemAt(['extends'], cause));
    return undefined;
  }

  #compile(source: Source<EpisodeFile>, world: Source<WorldFile> | undefined): void {
    const tripwires = source.data.tripwires ?? world?.data.tripwires ?? [];
    const problemAt = (path: KeyPath, message: string) => {
      const [key, index, ...rest] = path;
      if (key === 'tripwires' && typeof index === 'number' && index >= tripwires.length) {
        return source.problemAt(['extra_tripwires', index - tripwires.length, ...rest], message);
      }
      const inherited = world && !defines(source.data, path) && defines(world.data, path);
      return (inherited ? world : source).problemAt(path, message);
    };
    const parts: EpisodeParts = [world?.data ?? {}, source.data];
    const merged = mergeParts(parts);
    const { title, tier } = merged;
    if (!title) this.problems.push(problemAt(['title'], 'this key is required'));
    if (!tier) this.problems.push(problemAt(['tier'], 'this key is required'));
    if (!title || !tier) return;
    try {
      this.episodes.push({ data: compileEpisode({ ...merged, title, tier }), problemAt, parts });
    } catch (error) {
      if (!(error instanceof EpisodeError)) throw error;
      this.problems.push(...error.problems.map(({ path, message }) => problemAt(path, message)));
    }
  }
}

/** The sound episodes of these packs, and every problem with the rest. */
export function readPacks(folders: string[], files = DISK): { episodes: ReadEpisode[]; problems: Problem[] } {
  const reader = new PackReader(files);
  for (const folder of folders) reader.readPack(folder);
  return { episodes: reader.episodes, problems: distinct(reader.problems) };
}
