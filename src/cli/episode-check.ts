import { checkPacks } from '../episodes/check.ts';
import { formatProblem } from '../episodes/problems.ts';
import { plural } from '../gate/wording.ts';
import { packagePath } from '../paths.ts';
import { EXIT } from './cli-error.ts';
import { type Format, printJson, say } from './output.ts';

export function checkEpisodes(packs: string[], { json }: Format): void {
  const report = checkPacks(packs.length > 0 ? packs : [packagePath('episodes/library')]);
  const { episodes, examples, problems } = report;
  if (problems.length > 0) process.exitCode = EXIT.failed;
  const summary = `${plural(episodes, 'episode')}, ${plural(examples, 'example')}, ${plural(problems.length, 'problem')}.`;
  if (json) printJson(report);
  else say(...problems.map(formatProblem), summary);
}
