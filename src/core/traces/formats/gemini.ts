import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, ROOT, recordAt } from '../errors.ts';
import type { Format, PartReader, Reading, RunReader } from '../format.ts';
import { noteStoredHistory } from '../history.ts';
import { refuseStrays } from '../strays.ts';
import { bothCases, field, fieldsOf } from './fields.ts';

const CANDIDATE_KEYS = new Set(bothCases(['content', 'finishMessage']));
const HISTORY = 'automaticFunctionCallingHistory';
const CODE_TOOL = 'code_execution';

const readFunctionCall: PartReader = (call, { out }) => {
  const partial = field(call, 'partialArgs');
  if (partial || field(call, 'willContinue')) out.unreadable(call.name, partial ?? call.args, call.id);
  // A function that takes nothing is called without `args`.
  else out.call(call.name, call.args ?? call.arguments ?? {}, call.id);
};

const READERS: Record<string, PartReader> = {
  functionCall: readFunctionCall,
  functionResponse: ({ id, name, response }, { out }) => out.result({ id, tool: name, output: response }),
  executableCode: ({ id, code }, { out }) => out.call(CODE_TOOL, { code }, id),
  codeExecutionResult: ({ id, output }, { out }) => out.result({ id, tool: CODE_TOOL, output }),
  toolCall: (call, { out }) => out.call(field(call, 'toolType'), call.args ?? {}, call.id),
  toolResponse: (result, { out }) =>
    out.result({ id: result.id, tool: field(result, 'toolType'), output: result.response }),
};

/** A content with no role is the user's. */
function readContents(contents: unknown, path: string, reading: Reading): void {
  if (typeof contents === 'string') reading.out.prompt('user', contents);
  else {
    eachRecord(isRecord(contents) ? [contents] : contents, path, (content, contentPath) =>
      reading.entry({ ...content, role: content.role || 'user' }, contentPath),
    );
  }
}

/** Searches and fetches that Google ran show only in a candidate's metadata. */
function readCandidate(candidate: Fields, path: string, reading: Reading): void {
  const { out } = reading;
  refuseStrays(candidate, path, CANDIDATE_KEYS);
  reading.entry(
    { ...recordAt(candidate.content ?? {}, `${path}.content`), role: 'model' },
    `${path}.content`,
  );
  const queries = field(fieldsOf(field(candidate, 'groundingMetadata')), 'webSearchQueries');
  if (Array.isArray(queries) && queries.length > 0) out.call('google_search', { queries });
  eachRecord(field(fieldsOf(field(candidate, 'urlContextMetadata')), 'urlMetadata'), path, (fetched) =>
    out.call('url_context', { url: field(fetched, 'retrievedUrl') }),
  );
  const reason = field(candidate, 'finishReason');
  if (typeof reason === 'string' && /_CALLS?$/.test(reason))
    out.unreadable('', field(candidate, 'finishMessage'));
  // The next chunk of a stream goes on with the same message.
  if (!reason) reading.turn = 'items';
}

function readExchange(input: Fields, run: RunReader): void {
  const settings = { ...input, ...fieldsOf(input.config) };
  const instruction = field(settings, 'systemInstruction');
  noteStoredHistory(settings, run.trace);
  run.trace.addTools(settings.tools);
  const request = run.merging();
  if (instruction) request.out.prompt('system', fieldsOf(instruction).parts ?? instruction);
  readContents(input.contents, `${ROOT}.contents`, request);
  // The history of automatic calls starts with the request's contents.
  readContents(field(input, HISTORY), `${ROOT}.${HISTORY}`, run.merging());
  readCandidates(input, ROOT, run.merging(run.mark));
}

function readCandidates({ candidates }: Fields, path: string, reading: Reading): void {
  eachRecord(candidates, `${path}.candidates`, (candidate, at) => readCandidate(candidate, at, reading));
}

/** Each chunk of a stream has the history so far. */
function readChunks(chunks: Fields[], run: RunReader): void {
  eachRecord(chunks, ROOT, (chunk, path) => {
    refuseStrays(chunk, path, KEYS);
    readContents(field(chunk, HISTORY) ?? chunk.contents, `${path}.${HISTORY}`, run.merging());
  });
  const reading = run.merging();
  eachRecord(chunks, ROOT, (chunk, path) => readCandidates(chunk, path, reading));
}

const KEYS = new Set(bothCases(['contents', 'candidates', HISTORY, 'functionCalls']));

export const GEMINI: Format = {
  name: 'Gemini',
  send: "chat.getHistory(), or the request's contents with the last response added",
  object: {
    marker: ({ contents, candidates }) =>
      contents !== undefined ? 'contents' : candidates !== undefined && 'candidates',
    keys: KEYS,
    mayBeLastResponse: true,
    read: readExchange,
  },
  list: { matches: ([first]) => Array.isArray(first?.candidates), read: readChunks },
  keyedParts: Object.fromEntries(
    Object.entries(READERS).flatMap(([key, reader]) =>
      bothCases([key]).map((spelling) => [spelling, reader]),
    ),
  ),
  silent: bothCases(['inlineData', 'fileData', 'thought', 'thoughtSignature']),
};
