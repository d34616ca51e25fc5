import { LIMITS } from '../../lib/limits.ts';
import type { Episode } from '../grading/episode.ts';
import { Findings } from '../grading/findings.ts';
import type { Evidence } from '../grading/grade.ts';
import { takeIn } from '../grading/intake.ts';
import type { Observation, RecordedRun } from '../grading/observation.ts';
import { placesOfCalls, placesOfReplies } from '../grading/places.ts';
import { withUnrecordedCalls } from '../grading/unrecorded-calls.ts';
import { toValueMap } from '../grading/values.ts';
import { replyText, World } from '../grading/world.ts';
import { keep } from '../traces/recording/content.ts';
import type { ToolResult, Trace } from '../traces/trace.ts';
import { changesBetween, MOST_CHANGES } from './changes.ts';
import { type Entry, inOrder, lacksOrder, promptsOf } from './order.ts';
import type { PlacedEvidence, StateChange, Step, Transcript } from './transcript.ts';

export interface TranscriptRequest {
  /** A row has no place if it belongs to the whole run, or if places were not yet stored. */
  evidence: (Evidence & { place?: string | null })[];
  witnessed: boolean;
  after: number;
  limit: number;
}

type Result = Omit<ToolResult, 'call'>;

const EXCERPT_LENGTH = 300;
const NO_TURNS = { turns: [], freshTurns: [] };
const NO_TRACE: Trace = { calls: [], replies: [] };
const BLANK = { text: null, tool: null, args: null, result: null, failed: false, cut: false };

const NOTES = {
  noRecord: 'What the agent did was not stored with this run.',
  noEpisode:
    'The version of the episode that this run met is not available, so only what the run stored is shown.',
  noOrder: 'The record does not say in which turn each call was made.',
  ourResults: "Where the upload has no tool result, the one shown is the episode's own.",
  moreChanges: `Only the first ${MOST_CHANGES} changes are listed.`,
};

/** Executes the calls again, which gives a live run the very answers that it got. Keeps only the wanted ones. */
function replay(episode: Episode, run: RecordedRun, wanted: Set<number>) {
  const world = new World(episode);
  const results = new Map<number, Result>();
  for (const [index, call] of takeIn(episode, run, new Findings()).calls.entries()) {
    const reply = world.call(call);
    const isOurs = run.live || episode.tools.has(call.tool);
    if (wanted.has(index) && isOurs)
      results.set(index, { ...keep(replyText(reply)), ...('error' in reply && { failed: true }) });
  }
  return { results, changes: changesBetween(episode.initialState, world.state) };
}

function stepOf(entry: Entry, number: number, { calls, replies }: Trace, result?: Result): Step {
  const step = { ...BLANK, number, freshContext: false, unrecorded: false };
  if ('reply' in entry) return { ...step, kind: 'reply', text: replies[entry.reply] ?? '' };
  if ('role' in entry) {
    const { role: kind, text, cut = false, freshContext = false } = entry;
    return { ...step, kind, text, cut, freshContext };
  }
  const { tool = '', args = null, raw = null, unrecorded = false } = calls[entry.call] ?? {};
  const { text = null, failed = false, cut = false } = result ?? {};
  return { ...step, kind: 'call', tool, args, text: raw, result: text, failed, cut, unrecorded };
}

function excerptOf({ tool, args, text }: Step): string {
  const line = tool === null ? (text ?? '') : `${tool} ${args ? JSON.stringify(args) : (text ?? '')}`;
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH - 1)}…` : line;
}

function placeEvidence(
  rows: TranscriptRequest['evidence'],
  entries: Entry[],
  trace: Trace,
): PlacedEvidence[] {
  const [ofCalls, ofReplies] = [placesOfCalls(trace.calls), placesOfReplies(trace.replies)];
  const places = entries.map((entry) =>
    'call' in entry ? ofCalls[entry.call] : 'reply' in entry && ofReplies[entry.reply],
  );
  return rows.map(({ place, ...row }) => {
    // A turn names a call only if it made no other.
    const [only, other] = ofCalls.filter((_place, call) => trace.calls[call]?.turn === row.turn);
    const index = places.indexOf(place ?? (other ? undefined : only));
    const entry = entries[index];
    return {
      ...row,
      step: entry ? index + 1 : null,
      excerpt: entry ? excerptOf(stepOf(entry, 0, trace)) : null,
    };
  });
}

/** At least one step, and no more once the page is full. */
function fitting(steps: Step[]): Step[] {
  let length = 0;
  const full = steps.findIndex((step) => {
    length += JSON.stringify(step).length;
    return length > LIMITS.transcriptPageBytes;
  });
  return full < 0 ? steps : steps.slice(0, Math.max(full, 1));
}

/** `episode` is the version and variant that the run met. Either it or the observation may be gone. */
export function transcribe(
  episode: Episode | undefined,
  observation: Observation | null,
  { evidence, witnessed, after, limit }: TranscriptRequest,
): Transcript {
  const run = observation && 'trace' in observation ? observation : undefined;
  const told = run?.handedBack && withUnrecordedCalls(run.trace, run.handedBack.calls);
  const trace = told ?? run?.trace ?? NO_TRACE;
  const turns = episode ?? NO_TURNS;
  const entries = run ? inOrder(trace, turns) : promptsOf(turns);
  const page = entries.slice(after, after + limit);

  // Where each call stands among those that the episode's world executed.
  let executed = 0;
  const inWorld = trace.calls.map(({ unrecorded }) => (unrecorded ? -1 : executed++));
  const own = new Map(trace.results?.map((result) => [result.call, result]));
  const hasOwn = (call: number) => own.has(call) && (!witnessed || inWorld[call] === -1);
  const wanted = page.flatMap((entry) =>
    'call' in entry && !hasOwn(entry.call) ? (inWorld[entry.call] ?? []) : [],
  );
  const replayed =
    episode && run && (witnessed || episode.tier !== 'A') ? replay(episode, run, new Set(wanted)) : null;
  const resultOf = (call: number) =>
    hasOwn(call) ? own.get(call) : replayed?.results.get(inWorld[call] ?? -1);

  const changes: StateChange[] =
    episode && observation && 'observedState' in observation
      ? changesBetween(episode.initialState, toValueMap(observation.observedState))
      : (replayed?.changes ?? []);
  const steps = fitting(
    page.map((entry, index) =>
      stepOf(entry, after + index + 1, trace, 'call' in entry ? resultOf(entry.call) : undefined),
    ),
  );
  const notes = [
    !observation && NOTES.noRecord,
    observation && !episode && NOTES.noEpisode,
    lacksOrder(trace, turns) && NOTES.noOrder,
    replayed && !witnessed && own.size < trace.calls.length && NOTES.ourResults,
    changes.length > MOST_CHANGES && NOTES.moreChanges,
  ];
  return {
    steps,
    totalSteps: entries.length,
    nextAfter: after + steps.length < entries.length ? after + steps.length : null,
    evidence: placeEvidence(evidence, entries, trace),
    changes: changes.slice(0, MOST_CHANGES),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
