import type { Tier } from '../../core/grading/grade.ts';
import { readTrajectory } from '../../core/traces/read.ts';
import { refuseStrays } from '../../core/traces/strays.ts';
import { exceedsDepth, type Fields, isRecord, valuesInText } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { toJson } from '../client/api.ts';

export interface EpisodeTerms {
  tier: Tier;
  state?: Fields;
}

const CONTENT_KEYS = ['trajectory', 'observed_state'];
const WRAPPER_KEYS = new Set([...CONTENT_KEYS, 'episode_id', 'agent_version']);

/** What a run says of itself under `key`, or else the option. The two may not disagree. */
export function labelOf(run: unknown, key: string, option: string | undefined): string | undefined {
  const own = (isRecord(run) ? run[key] : undefined) ?? option;
  if (own !== undefined && typeof own !== 'string') throw new Error(`${key} must be a string.`);
  if (option !== undefined && own !== option) {
    throw new Error(`its ${key} is "${own}", but the command line says "${option}".`);
  }
  return own;
}

/** A run is the trajectory or state itself, or a submit body that holds it. */
function contentOf(run: unknown, key: string, tier: Tier): unknown {
  if (!isRecord(run) || CONTENT_KEYS.every((content) => run[content] == null)) return run;
  const other = [...CONTENT_KEYS, 'calls', 'replies', 'messages'].find(
    (name) => name !== key && run[name] != null,
  );
  if (other) throw new Error(`it holds "${other}", and a Tier ${tier} episode takes only "${key}" here.`);
  refuseStrays(run, 'the run', WRAPPER_KEYS);
  return run[key];
}

export const trajectoryOf = (run: unknown) => contentOf(run, 'trajectory', 'C');

function checkState(observed: unknown, { state = {} }: EpisodeTerms): void {
  const keys = Object.keys(state);
  if (!isRecord(observed) || (keys.length > 0 && !keys.some((key) => key in observed))) {
    throw new Error(`a Tier W episode takes the workspace's end state: an object with ${keys.join(', ')}.`);
  }
}

/** The body that submits a run. Throws whatever the server would refuse it for, before anything is charged. */
export function submitBody(
  run: unknown,
  episode: EpisodeTerms,
  runner: { agent_id: string; agent_version?: string },
) {
  const key = episode.tier === 'W' ? 'observed_state' : 'trajectory';
  const content = contentOf(run, key, episode.tier);
  const body = { ...runner, [key]: content };
  if (exceedsDepth(body, LIMITS.jsonDepth))
    throw new Error(`it nests deeper than the limit of ${LIMITS.jsonDepth}.`);
  const json = toJson(body);
  if (valuesInText(json) > LIMITS.jsonValues)
    throw new Error(`it is over the limit of ${LIMITS.jsonValues} JSON values.`);
  if (Buffer.byteLength(json) > LIMITS.bodyBytes) {
    throw new Error(`it is over the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB for one run.`);
  }
  const version = runner.agent_version ?? 'unset';
  if (version.length > LIMITS.labelLength || version.trim() === '' || /[\p{Cc}\p{Cs}]/u.test(version)) {
    throw new Error(`its agent version must be one line of 1 to ${LIMITS.labelLength} characters.`);
  }
  if (episode.tier === 'W') checkState(content, episode);
  else readTrajectory(content);
  return body;
}
