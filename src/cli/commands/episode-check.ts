import { checkPacks } from '../../core/packs/check.ts';
import { formatProblem } from '../../core/packs/problems.ts';
import { packagePath } from '../../lib/paths.ts';
import { plural } from '../../lib/wording.ts';
import { EXIT } from '../cli-error.ts';
import { type Format, printJson, say } from '../views/output.ts';

export function checkEpisodes(packs: string[], { json }: Format): void {
  const report = checkPacks(packs.length > 0 ? packs : [packagePath('episodes/library')]);
  const { episodes, cases, examples, problems } = report;
  if (problems.length > 0) process.exitCode = EXIT.failed;
  const summary = `${plural(episodes, 'episode')}, ${plural(cases, 'distinct case')}, ${plural(examples, 'example')}, ${plural(problems.length, 'problem')}.`;
  if (json) printJson(report);
  else say(...problems.map(formatProblem), summary);
}
