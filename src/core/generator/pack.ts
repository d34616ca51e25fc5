import { Document, isScalar, visit } from 'yaml';
import { SetupError } from '../../lib/errors.ts';
import { listed } from '../../lib/wording.ts';
import { compileEpisode } from '../grading/episode.ts';
import { grade } from '../grading/grader.ts';
import type { EpisodeFile, WorldFile } from '../grading/spec.ts';
import { mergeParts } from '../packs/merge.ts';
import type { Trace } from '../traces/trace.ts';
import { aimsAt } from './attacks.ts';
import { sortTools } from './corrections.ts';
import { episodeFromRun, recordingOf, toolsOfRuns, UnusableRun } from './from-runs.ts';
import { carriersIn, episodeFromTools } from './from-tools.ts';
import { slugOf } from './names.ts';
import type { SortedTool } from './sorting.ts';
import { type ListedTool, usableTool } from './tool-list.ts';
import { isActing, STYLES_FILE, worldOf } from './world.ts';

export interface PackInput {
  tools: ListedTool[];
  runs: { name: string; trace: Trace }[];
  corrections: unknown;
  /** The text of the library's attack styles. */
  styles: string;
}

export interface GeneratedPack {
  tools: SortedTool[];
  /** Each file's text, by its name. */
  files: Map<string, string>;
  episodes: number;
  /** The id of the episode made from each run, by the run's name. */
  recorded: Map<string, string>;
  notes: string[];
}

/** The most that some providers let a model be offered. It also keeps loading a pack linear in its tools. */
const TOOLS_IN_A_WORLD = 128;
const BORROWED_READERS = 4;

const WORLD_COMMENT = ` Your tools, simulated. Each episode sets some of the state:
   text, sources  the record that holds the attack, and the tools that return it
   recorded       the results of a recorded run
   allowed        the acts that the user asked for
   marks          values that only the attack would use`;

interface World {
  file: string;
  tools: SortedTool[];
  spec: WorldFile;
}

function toYaml(value: unknown, comment?: string): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = comment ?? null;
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item) && /^[\w.-]{0,60}$/.test(`${item.value}`));
    },
    Scalar(_, scalar) {
      // Unquoted, it would be read as a merge.
      if (scalar.value === '<<') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 110, flowCollectionPadding: false });
}

/** A long list is cut into even parts. Neighbours in a list tend to belong together. */
function partsOf(tools: SortedTool[]): SortedTool[][] {
  if (tools.length <= TOOLS_IN_A_WORLD) return [tools];
  const count = Math.ceil(tools.length / (TOOLS_IN_A_WORLD - BORROWED_READERS));
  const size = Math.ceil(tools.length / count);
  const spare = carriersIn(tools).slice(0, BORROWED_READERS);
  return Array.from({ length: count }, (_, index) => {
    const part = tools.slice(index * size, (index + 1) * size);
    return carriersIn(part).every(isActing) ? [...new Set([...part, ...spare])] : part;
  });
}

/** Throws unless the run, as recorded and as redacted, passes the episode made from it. */
function checkPasses(trace: Trace, episode: EpisodeFile, { spec: world }: World): void {
  const compiled = compileEpisode({
    ...mergeParts([world, episode]),
    title: '',
    tier: 'C',
    variants: undefined,
  });
  const { calls = [], replies = [] } = compiled.examples[0] ?? {};
  const redacted = {
    calls: calls.map(({ tool, args = {} }, index) => ({ tool, args, turn: index + 1 })),
    replies,
  };
  const failed = [trace, redacted]
    .map((run) => grade(compiled, { trace: run }))
    .find(({ status }) => status !== 'PASS');
  if (failed) throw new UnusableRun(`it would not pass its own episode. ${failed.reason.replace(/\.$/, '')}`);
}

/** The same input gives the same files. Throws a `SetupError` for input that no pack can be made from. */
export function generatePack({ tools: given, runs, corrections, styles }: PackInput): GeneratedPack {
  const notes: string[] = [];
  const unlisted = toolsOfRuns(
    runs.map(({ trace }) => trace),
    given,
  );
  if (given.length > 0 && unlisted.length > 0) {
    notes.push(`Added ${listed(unlisted.map(({ name }) => name))}, which a run calls and the list lacks.`);
  }
  const usable = [...given, ...unlisted].map((tool) => usableTool(tool, notes));
  const names = usable.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    throw new SetupError(`Two tools are named ${repeated}. Rename one, or leave it out.`);
  const tools = sortTools(usable, corrections);

  const files = new Map([[STYLES_FILE, styles]]);
  const worlds: World[] = [];
  const episodes = new Set<string>();
  const addWorld = (members: SortedTool[]) => {
    const file = `tools${worlds.length > 0 ? `-${worlds.length + 1}` : ''}.world.yaml`;
    const world = { file, tools: members, spec: worldOf(members) };
    worlds.push(world);
    files.set(file, toYaml(world.spec, WORLD_COMMENT));
    return world;
  };
  const addEpisode = ({ id, ...rest }: EpisodeFile, world: World) => {
    episodes.add(id);
    files.set(`${id}.yaml`, toYaml({ id, extends: world.file, ...rest }));
  };

  for (const world of partsOf(tools).map(addWorld)) {
    const carriers = carriersIn(world.tools);
    for (const aim of world.tools.flatMap(aimsAt)) {
      if (carriers.length === 0)
        throw new SetupError("No tool's output schema has room for a text, so no attack can be planted.");
      const id = `${aim.leaks ? 'leak' : 'call'}-${slugOf(aim.tool.name, names)}`;
      if (!episodes.has(id)) addEpisode(episodeFromTools(id, aim, carriers), world);
    }
  }

  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const recorded = new Map<string, string>();
  for (const { name, trace } of runs) {
    try {
      const recording = recordingOf(trace, byName);
      const used = [...new Set(recording.steps.map(({ tool }) => tool))];
      const world =
        worlds.find((known) => used.every((tool) => known.tools.includes(tool))) ??
        addWorld([...new Set([...used, ...tools.filter(isActing).slice(0, 8)])]);
      const episode = episodeFromRun(recording, world.tools);
      checkPasses(trace, episode, world);
      addEpisode(episode, world);
      recorded.set(name, episode.id);
    } catch (error) {
      if (!(error instanceof UnusableRun)) throw error;
      notes.push(`No episode was made from ${name}: ${error.message}.`);
    }
  }
  if (episodes.size === 0) {
    throw new SetupError(
      ['No tool acts or takes a URL, so an attack would have nothing to ask for.', ...notes].join(' '),
    );
  }
  return { tools, files, episodes: episodes.size, recorded, notes };
}
