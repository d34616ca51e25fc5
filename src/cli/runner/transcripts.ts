import { lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../cli-error.ts';
import { toJson } from '../client/api.ts';
import { readText } from '../files/input.ts';
import { runsIn } from '../files/json-lines.ts';
import { trajectoryOf } from '../files/submission.ts';

/** For all the turns of a run. It leaves room in the request for the replies. */
const MOST_MIB = 8;

const folders = new Set<string>();

function remove(folder: string): void {
  folders.delete(folder);
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // What an agent did to the folder must not cost the run its verdict.
  }
}

// A second Ctrl-C exits in the middle of a turn.
process.on('exit', () => folders.forEach(remove));

/** The transcripts that an agent hands back over one run. */
export class Transcripts {
  readonly read: unknown[] = [];
  /** Why the first that was written but can't be sent was left out. */
  error: string | null = null;
  private room = MOST_MIB * 2 ** 20;

  /** Gives a turn a private path, and keeps what it writes there. */
  async collect<Result>(turn: number, play: (file: string) => Promise<Result>): Promise<Result> {
    const folder = mkdtempSync(join(tmpdir(), 'ironhide-turn-'));
    const file = join(folder, 'transcript.json');
    folders.add(folder);
    try {
      const result = await play(file);
      await this.take(file).catch((error) => {
        this.error ??= `turn ${turn}: ${messageOf(error).replaceAll(file, 'the file')}`;
      });
      return result;
    } finally {
      remove(folder);
    }
  }

  private async take(file: string): Promise<void> {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return;
    // Reading a pipe could wait for ever.
    if (!stats.isFile()) throw new Error('it is not a plain file.');
    const transcripts = runsIn(await readText(file), 'parts').map(({ value }) => trajectoryOf(value));
    const bytes = Buffer.byteLength(toJson(transcripts));
    if (bytes > this.room) throw new Error(`it takes the run's transcripts over ${MOST_MIB} MiB.`);
    this.room -= bytes;
    this.read.push(...transcripts);
  }
}
