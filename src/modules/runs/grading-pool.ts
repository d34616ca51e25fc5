import { type ChildProcess, fork } from 'node:child_process';
import type { Episode } from '../../core/grading/episode.ts';
import type { Grade } from '../../core/grading/grade.ts';
import { grade } from '../../core/grading/grader.ts';
import type { Observation } from '../../core/grading/observation.ts';
import { variantOf } from '../../core/grading/variants.ts';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { packagePath } from '../../lib/paths.ts';
import { FairQueue, SizedQueues, SMALL_BYTES } from '../../lib/queues.ts';
import type { GradingTask } from './grading-worker.ts';

const IDLE_MS = 30_000;

export class GradingOverrun extends ApiError {
  constructor(limit: string, cause: Error) {
    super('payload_too_large', `The run could not be graded within ${limit}.`, {}, { cause });
  }
}

/**
 * Grades small runs in place, and others in worker processes so that they hold up no other request.
 * They are not threads, because a thread that runs out of memory can take the server with it.
 */
export class GradingPool {
  /** For a caller that loads a stored run of known size: it bounds how many are in memory at once. */
  readonly loading = new SizedQueues();
  private readonly queues = new SizedQueues(new FairQueue(2, 1), new FairQueue(2, 1));
  private readonly workers = new Set<ChildProcess>();
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();
  private closed = false;

  constructor(
    private readonly seconds: number = LIMITS.gradingSeconds,
    private readonly heapMegabytes: number = LIMITS.gradingHeapMegabytes,
  ) {}

  /** `json` is the observation as it is stored. Pass `parsed` too where it is at hand. */
  async grade(
    episode: Episode,
    json: string,
    parsed?: Observation,
    { accountId = '', variant = 0 } = {},
  ): Promise<Grade> {
    if (json.length <= SMALL_BYTES) return grade(variantOf(episode, variant), parsed ?? JSON.parse(json));
    const task = { spec: episode.spec, hash: episode.hash, variant, observation: json };
    return this.queues.run(accountId, json.length, async () => {
      // A worker can die for reasons that are not the run's, so a fresh one gets a second try.
      const first = await this.attempt(this.takeIdle() ?? this.spawn(), task);
      const result = first instanceof Error ? await this.attempt(this.spawn(), task) : first;
      if (result instanceof Error) throw new GradingOverrun(`${this.heapMegabytes} MB of memory`, result);
      return result;
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const worker of this.workers) worker.kill('SIGKILL');
  }

  /** Resolves to an error if the worker dies, and rejects if it runs out of time. */
  private attempt(worker: ChildProcess, task: GradingTask): Promise<Grade | Error> {
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => {
        reject(new GradingOverrun(`${this.seconds} s`, new Error('A grading worker ran out of time')));
        worker.kill('SIGKILL');
      }, this.seconds * 1000);
      const settle = (result: Grade | Error) => {
        clearTimeout(deadline);
        worker.off('message', onGrade).off('close', onClose);
        resolve(result);
      };
      const onClose = (code: number | null, signal: string | null) =>
        settle(new Error(`A grading worker ended with ${signal ?? code}`));
      const onGrade = (result: Grade) => {
        settle(result);
        this.rest(worker);
      };
      worker.on('message', onGrade).on('close', onClose).send(task);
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
