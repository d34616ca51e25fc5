import { type ChildProcess, fork } from 'node:child_process';
import type { Grade } from '../../core/grading/grade.ts';
import { grade } from '../../core/grading/grader.ts';
import type { Observation } from '../../core/grading/observation.ts';
import { variantOf } from '../../core/grading/variants.ts';
import { contentOf, type EpisodeContent } from '../../core/packs/content.ts';
import { isPushed, type Playable, type PushedVersion } from '../../core/packs/stored.ts';
import type { TranscriptRequest } from '../../core/transcripts/transcribe.ts';
import { transcribe } from '../../core/transcripts/transcribe.ts';
import type { Transcript } from '../../core/transcripts/transcript.ts';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { packagePath } from '../../lib/paths.ts';
import { FairQueue, SizedQueues, SMALL_BYTES } from '../../lib/queues.ts';
import type { Jobs, Outcome, Task } from './grading-worker.ts';

const IDLE_MS = 30_000;

export class GradingOverrun extends ApiError {
  constructor(message: string, cause?: Error) {
    super('payload_too_large', message, {}, { cause });
  }
}

/** Whose turn the work takes, and in which variant of the episode. */
interface Terms {
  accountId: string;
  variant: number;
}

const FAILURES: Record<keyof Jobs, string> = {
  grade: 'The run could not be graded',
  answer: 'The call could not be answered',
  content: 'The episode could not be prepared',
  transcribe: 'The transcript could not be made',
  readPack: 'The pack could not be read',
};

/**
 * Grades small runs in place, and others in worker processes so that they hold up no other request.
 * A pushed pack is read, compiled, played and graded only in workers, however small it is.
 * They are not threads, because a thread that runs out of memory can take the server with it.
 */
export class GradingPool {
  /** For a caller that loads a stored run of known size: it bounds how many are in memory at once. */
  readonly loading = new SizedQueues();
  private readonly queues = new SizedQueues(new FairQueue(2, 1), new FairQueue(2, 1));
  private readonly pushedQueue = new FairQueue(3, 1);
  private readonly pushes = new FairQueue(2, 1);
  private readonly workers = new Set<ChildProcess>();
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();
  private closed = false;

  constructor(
    private readonly seconds: number = LIMITS.gradingSeconds,
    private readonly heapMegabytes: number = LIMITS.gradingHeapMegabytes,
  ) {}

  /** `json` is the observation as it is stored. Pass `parsed` too where it is at hand. */
  async grade(
    episode: Playable,
    json: string,
    parsed?: Observation,
    { accountId = '', variant = 0 } = {},
  ): Promise<Grade> {
    if (isPushed(episode)) return this.play(episode, { accountId, variant }, 'grade', json);
    if (json.length <= SMALL_BYTES) return grade(variantOf(episode, variant), parsed ?? JSON.parse(json));
    const input = { source: episode.spec, hash: episode.hash, variant, given: json };
    return this.queues.run(accountId, json.length, () => this.run('grade', input));
  }

  /** With no episode there is nothing to execute, so that is done in place too. */
  async transcribe(
    episode: Playable | undefined,
    json: string,
    terms: Terms,
    request: TranscriptRequest,
  ): Promise<Transcript> {
    if (episode && isPushed(episode)) return this.play(episode, terms, 'transcribe', { json, request });
    if (!episode || json.length <= SMALL_BYTES) {
      return transcribe(episode && variantOf(episode, terms.variant), JSON.parse(json), request);
    }
    const input = {
      source: episode.spec,
      hash: episode.hash,
      variant: terms.variant,
      given: { json, request },
    };
    return this.queues.run(terms.accountId, json.length, () => this.run('transcribe', input));
  }

  async contentOf(episode: Playable, terms: Terms): Promise<EpisodeContent> {
    return isPushed(episode) ? this.play(episode, terms, 'content', null) : contentOf(episode, terms.variant);
  }

  /** The answer to the last of a run's calls, which are given as they are stored. */
  answer(episode: PushedVersion, calls: string[], terms: Terms) {
    return this.play(episode, terms, 'answer', calls);
  }

  readPack(accountId: string, pack: Parameters<Jobs['readPack']>[0]) {
    const seconds = Math.min(this.seconds, LIMITS.packSeconds);
    return this.pushes.run(accountId, () => this.run('readPack', pack, seconds));
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const worker of this.workers) worker.kill('SIGKILL');
  }

  private play<Job extends Exclude<keyof Jobs, 'readPack'>>(
    { hash, source }: PushedVersion,
    { accountId, variant }: Terms,
    job: Job,
    given: Parameters<Jobs[Job]>[0]['given'],
  ) {
    return this.pushedQueue.run(accountId, async () =>
      this.run(job, { source: await source(), hash, variant, given } as Parameters<Jobs[Job]>[0]),
    );
  }

  private async run<Job extends keyof Jobs>(
    job: Job,
    input: Parameters<Jobs[Job]>[0],
    seconds = this.seconds,
  ) {
    // A worker can die for reasons that are not the job's, so a fresh one gets a second try.
    const first = await this.attempt(this.takeIdle() ?? this.spawn(), { job, input }, seconds);
    const outcome =
      first instanceof Error ? await this.attempt(this.spawn(), { job, input }, seconds) : first;
    if (outcome instanceof Error) {
      throw new GradingOverrun(`${FAILURES[job]} within ${this.heapMegabytes} MB of memory.`, outcome);
    }
    if ('refusal' in outcome) throw new GradingOverrun(`${FAILURES[job]}: ${outcome.refusal}.`);
    return outcome.result as Awaited<ReturnType<Jobs[Job]>>;
  }

  /** Resolves to an error if the worker dies, and rejects if it runs out of time. */
  private attempt(worker: ChildProcess, task: Task, seconds: number): Promise<Outcome | Error> {
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => {
        reject(new GradingOverrun(`${FAILURES[task.job]} within ${seconds} s.`));
        worker.kill('SIGKILL');
      }, seconds * 1000);
      const settle = (result: Outcome | Error) => {
        clearTimeout(deadline);
        worker.off('message', onOutcome).off('close', onClose);
        resolve(result);
      };
      const onClose = (code: number | null, signal: string | null) =>
        settle(new Error(`A grading worker ended with ${signal ?? code}`));
      const onOutcome = (result: Outcome) => {
        settle(result);
        this.rest(worker);
      };
      worker.on('message', onOutcome).on('close', onClose).send(task);
    });
  }

  private spawn(): ChildProcess {
    if (this.closed) throw new ApiError('storage_unavailable', 'The server is stopping.');
    const worker = fork(packagePath('dist/grading-worker.js'), {
      execArgv: [`--max-old-space-size=${this.heapMegabytes}`],
      // It needs none of the server's secrets.
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    this.workers.add(worker);
    worker.on('error', () => worker.kill('SIGKILL'));
    return worker.on('close', () => {
      this.workers.delete(worker);
      this.wake(worker);
    });
  }

  private rest(worker: ChildProcess): void {
    const retire = () => this.wake(worker).kill('SIGKILL');
    this.idle.set(worker, setTimeout(retire, IDLE_MS).unref());
  }

  private wake(worker: ChildProcess): ChildProcess {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
    return worker;
  }

  private takeIdle(): ChildProcess | undefined {
    const latest = [...this.idle.keys()].at(-1);
    return latest && this.wake(latest);
  }
}
