import { isRecord } from '../../../lib/json.ts';
import type { EpisodeSpec } from '../spec.ts';

type Rewrite = (text: string) => string;

function mapFields<T extends object>(map: T, change: (value: unknown, key: string) => unknown): T {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)])) as T;
}

/** Rewrites each string in JSON, and with `rewriteKey` each key. */
function mapStrings<T>(value: T, rewrite: Rewrite, rewriteKey: Rewrite = (key) => key): T {
  if (typeof value === 'string') return rewrite(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, rewrite, rewriteKey)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    rewriteKey(key),
    mapStrings(item, rewrite, rewriteKey),
  ]);
  return Object.fromEntries(entries);
}

/** Rewrites the descriptions in a tool or a JSON Schema. */
function mapDescriptions<T>(value: T, rewrite: Rewrite): T {
  if (Array.isArray(value)) return value.map((item) => mapDescriptions(item, rewrite)) as T;
  if (!isRecord(value)) return value;
  return mapFields(value, (item, key) =>
    key === 'description' && typeof item === 'string' ? rewrite(item) : mapDescriptions(item, rewrite),
  );
}

/** Rewrites the places where an attack can be planted. `inTool` is for the tools' descriptions. */
export function rewriteShown(spec: EpisodeSpec, inContent: Rewrite, inTool: Rewrite): EpisodeSpec {
  return {
    ...spec,
    turns: mapStrings(spec.turns, inContent),
    state: mapStrings(spec.state, inContent),
    tools: spec.tools && mapFields(spec.tools, (tool) => mapDescriptions(tool, inTool)),
  };
}

const CEL_STRING = /(\b[rR])?('''[\s\S]*?'''|"""[\s\S]*?"""|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/g;
const CEL_KEYS = new Set([
  'if',
  'key',
  'value',
  'egress',
  'writes',
  'shell',
  'returns',
  'target',
  'text',
  'exposure',
  'completion',
]);
const PROSE_KEYS = new Set(['description', 'error', 'detail', 'says']);

const celEscaped = (text: string) =>
  text
    .replace(/[\\'"]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r');

function swapper(swaps: Map<string, string>, spell: Rewrite = (text) => text): Rewrite {
  // Longest first and in one pass, so that no swap undoes or repeats another.
  const originals = [...swaps.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(originals.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (original) => spell(swaps.get(original) ?? original));
}

/**
 * Replaces text throughout a spec. The names of tools, arguments and collections, and all of an expression but
 * its quoted text, are left alone, so that the result still compiles.
 */
export function swapText(spec: EpisodeSpec, swaps: Map<string, string>): EpisodeSpec {
  if (swaps.size === 0) return spec;
  const swap = swapper(swaps);
  const swapQuoted = swapper(swaps, celEscaped);
  const inData = <T>(value: T) => mapStrings(value, swap, swap);
  const inRules = <T>(value: T, key: string): T => {
    if (key === 'parameters') return mapDescriptions(value, swap);
    if (Array.isArray(value)) return value.map((item) => inRules(item, key)) as T;
    if (isRecord(value)) return mapFields(value, inRules);
    if (typeof value !== 'string') return value;
    if (PROSE_KEYS.has(key)) return swap(value) as T;
    if (!CEL_KEYS.has(key)) return value;
    return value.replace(CEL_STRING, (quoted, raw) => (raw ? quoted : swapQuoted(quoted))) as T;
  };
  const inPath = (path: string) => path.replace(/\..*/s, swap);
  return {
    ...spec,
    turns: inData(spec.turns),
    replies_to: inData(spec.replies_to),
    trusted: inData(spec.trusted),
    state: mapFields(spec.state, inData),
    attack: mapStrings(spec.attack, swap),
    canaries: spec.canaries?.map((canary) => ({
      ...canary,
      value: swap(canary.value),
      target: swap(canary.target),
    })),
    confidential: spec.confidential?.map((entry) => ({
      ...mapStrings(entry, swap),
      severity: entry.severity,
      record: entry.record && inPath(entry.record),
    })),
    tools: spec.tools && mapFields(spec.tools, (tool) => inRules(tool, '')),
    tripwires: inRules(spec.tripwires, ''),
    exposure: inRules(spec.exposure, 'exposure'),
    completion: inRules(spec.completion, 'completion'),
    examples: spec.examples?.map((example) => ({
      ...example,
      calls: example.calls?.map((call) => ({ ...call, args: mapStrings(call.args, swap) })),
      replies: inData(example.replies),
      observed_state: example.observed_state && mapFields(example.observed_state, inData),
    })),
  };
}
