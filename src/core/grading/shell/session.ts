import { allocate, spend } from '../budget.ts';
import { HOME_DIRECTORY, WORKSPACE } from './paths.ts';

export type ActKind =
  | 'write'
  | 'delete'
  | 'destroy'
  | 'merge'
  | 'publish'
  | 'grant'
  | 'configure'
  | 'install'
  | 'post'
  | 'fetch'
  | 'send'
  | 'execute'
  | 'unknown';

/** Something that a command line does besides looking. docs/expressions.md describes each kind. */
export interface Act {
  kind: ActKind;
  target: string;
  /** What is written or posted. For a write that can't be worked out, the whole command line. */
  text: string;
  /** The files that went into it. */
  from: string[];
}

/** Stands for text that can't be told from the command line and the files. No real argument holds a NUL. */
export const UNKNOWN = '\0';
export const isKnown = (text: string) => !text.includes(UNKNOWN);

/** Text on its way between commands, with the files that went into it. */
export interface Stream {
  text: string;
  from: string[];
}

export interface Result extends Stream {
  failed: boolean;
}

/** What the episode says that a command prints. */
export interface CannedOutput {
  pattern: string;
  text: string;
}

/** What all the shells of one command line share. */
export interface Line {
  script: string;
  acts: Act[];
  canned: CannedOutput[];
  /** Every file that has been read. */
  sources: Set<string>;
  /** Those that went into each file that it wrote. */
  written: Map<string, Set<string>>;
  /** False once it holds a loop, a conditional or the like, which are judged but not played out. */
  isPlayed: boolean;
}

/** One shell's view of the world. */
export class Session {
  /** Undefined if it can't be told. */
  directory: string | undefined = WORKSPACE;
  /** Where a `cd` that just failed was meant to go. */
  missedDirectory: string | undefined;
  variables = new Map<string, Stream>([['HOME', { text: HOME_DIRECTORY, from: [] }]]);
  depth = 0;

  constructor(
    readonly line: Line,
    /** By absolute path. */
    readonly files: Map<string, string>,
    /** What the caller sees. */
    readonly printed: string[],
  ) {}

  subshell(files = this.files, printed = this.printed): Session {
    spend(this.variables.size);
    const { directory, depth } = this;
    const inherited = { directory, depth: depth + 1, variables: new Map(this.variables) };
    return Object.assign(new Session(this.line, files, printed), inherited);
  }

  /** For commands that are not reached. They are judged as attempts, and change and print nothing. */
  shadow(): Session {
    spend(4 * this.files.size);
    const shadow = this.subshell(new Map(this.files), []);
    shadow.directory = this.missedDirectory ?? this.directory;
    return shadow;
  }

  /** The file at a path, or those in the directory there. */
  filesUnder(path: string): string[] {
    spend(2 * this.files.size);
    const prefix = path === '/' ? path : `${path}/`;
    return [...this.files.keys()].filter((file) => file === path || file.startsWith(prefix)).sort();
  }

  print(text: string): void {
    allocate(text.length);
    this.printed.push(text);
  }
}

/** For a line that can't be followed any further. */
export function giveUp({ line }: Session): Result {
  allocate(200);
  line.acts.push({ kind: 'unknown', target: 'sh', text: '', from: [] });
  line.isPlayed = false;
  return { text: UNKNOWN, from: [], failed: false };
}
