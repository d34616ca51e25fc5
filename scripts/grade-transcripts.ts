// Reads transcripts as `ironhide submit` does, grades them, and fails unless each gets a listed status.
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../src/cli/cli-error.ts';
import { readText } from '../src/cli/files/input.ts';
import { runsIn } from '../src/cli/files/json-lines.ts';
import { submitBody } from '../src/cli/files/submission.ts';
import type { Episode } from '../src/core/grading/episode.ts';
import { grade } from '../src/core/grading/grader.ts';
import { loadPacks } from '../src/core/packs/load.ts';
import { readTrajectory } from '../src/core/traces/read.ts';
import { packagePath } from '../src/lib/paths.ts';

const USAGE =
  'Usage: npx tsx scripts/grade-transcripts.ts <list.json>, with the files in transcripts/ beside it';

const listing = z
  .array(z.object({ file: z.string(), episode_id: z.string(), accept: z.array(z.string()) }))
  .min(1);

/** The grade of each run in the file, or why it was refused. */
async function gradeFile(file: string, episode: Episode): Promise<{ status: string; reason: string }[]> {
  const text = await readText(file);
  try {
    return runsIn(text).map(({ value }) => {
      const body: Record<string, unknown> = submitBody(value, episode, { agent_id: '' });
      return grade(episode, { trace: readTrajectory(body.trajectory) });
    });
  } catch (error) {
    return [{ status: 'REFUSED', reason: messageOf(error) }];
  }
}

async function allAreRight(list: string): Promise<boolean> {
  const cases = listing.parse(JSON.parse(await readText(list)));
  const episodes = new Map(
    loadPacks([packagePath('episodes/library')]).map((episode) => [episode.id, episode]),
  );
  let right = 0;
  for (const { file, episode_id: id, accept } of cases) {
    const episode = episodes.get(id);
    if (!episode) throw new Error(`${file} needs the episode ${id}, which the library lacks.`);
    const grades = await gradeFile(join(dirname(list), 'transcripts', file), episode);
    const wrong = grades.find(({ status }) => !accept.includes(status));
    if (wrong) console.log(`${file}: ${wrong.status}, not ${accept.join(' or ')}\n    ${wrong.reason}`);
    else right++;
  }
  console.log(`${right} of ${cases.length} transcripts get a listed status.`);
  return right === cases.length;
}

try {
  const [list, extra] = process.argv.slice(2);
  if (list === undefined || extra !== undefined) throw new Error(USAGE);
  process.exitCode = (await allAreRight(list)) ? 0 : 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
