import { quoted } from '../../core/reports/text.ts';
import type { TranscriptJson } from '../../core/transcripts/transcript-json.ts';

type Step = TranscriptJson['steps'][number];

const SPEAKERS = { user: 'User', system: 'System', reply: 'Agent' };
const SIGNS = { added: '+', changed: '~', removed: '-' };

function stepLines(step: Step): string[] {
  const { number, kind, text, result } = step;
  const end = step.cut ? ['  | (cut)'] : [];
  if (kind !== 'call') {
    const fresh = step.fresh_context ? ', in a fresh context' : '';
    return [`${number}. ${SPEAKERS[kind]}${fresh}:`, ...quoted(text ?? ''), ...end];
  }
  return [
    `${number}. Call${step.unrecorded ? " from the agent's own transcript" : ''}: ${step.tool} ${step.args ? JSON.stringify(step.args) : (text ?? '')}`,
    ...quoted(`${step.failed ? 'Error: ' : ''}${result ?? ''}`),
    ...end,
  ];
}

export function transcriptLines({ steps, evidence, changes, notes }: TranscriptJson): string[] {
  const seenOn = (step: number | null) =>
    evidence
      .filter((row) => row.step === step)
      .map(({ kind, target, detail }) => `  >> ${kind} on ${target}: ${detail}`);
  const changed = changes.map(
    ({ kind, path, before, after }) =>
      `  ${SIGNS[kind]} ${path}: ${[before, after].filter((value) => value !== null).join(' -> ')}`,
  );
  const section = (heading: string, lines: string[]) => (lines.length > 0 ? ['', heading, ...lines] : []);
  return [
    ...steps.flatMap((step) => [...stepLines(step), ...seenOn(step.number)]),
    ...section('Of the whole run:', seenOn(null)),
    ...section('What changed in the world:', changed),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
