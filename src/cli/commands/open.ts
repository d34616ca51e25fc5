import openBrowser from 'open';
import { consoleLink, PATHS } from '../../core/reports/links.ts';
import { LIMITS } from '../../lib/limits.ts';
import { CliError } from '../cli-error.ts';
import { present } from '../client/api.ts';
import { ViewerTokenDocument } from '../client/operations.generated.ts';
import { openApi, openOperatorApi } from '../client/session.ts';
import { type Format, note, printJson, say } from '../views/output.ts';

const VIEWS = new Map([
  ['agt', PATHS.agent],
  ['swp', PATHS.sweep],
  ['run', PATHS.run],
]);

function pathOf(given: string | undefined): string {
  if (given === undefined) return '/';
  const id = given.replace(/^VD-/, '');
  const view = VIEWS.get(id.split('_')[0] as string);
  if (!view) throw new CliError(`"${given}" is not the id of a run, a sweep or an agent.`, 'usage_error');
  return view(id);
}

/** The browser gets a viewer token, in the part of the address that is never sent to a server. */
export async function open(
  id: string | undefined,
  options: Format & { operator?: boolean; print?: boolean },
): Promise<void> {
  const path = pathOf(id);
  const api = options.operator ? openOperatorApi() : openApi();
  const minted = await api.graphql(ViewerTokenDocument, { ttlSeconds: LIMITS.viewerTokenSeconds });
  const { token, expiresAt } = present(minted.createViewerToken);
  const url = consoleLink(api.url, `${path}?token=${token}`);
  if (options.json) return printJson({ url, expires_at: expiresAt });
  if (options.print) return say(url);
  await openBrowser(url);
  note(`Opening ${consoleLink(api.url, path)}, signed in for an hour. If no browser appears, add --print.`);
}
