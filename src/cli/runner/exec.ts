import { type ChildProcess, spawn } from 'node:child_process';

const STDERR_KEPT_BYTES = 4096;
/** How long the output may stay open after the command has exited, or has been killed. */
const LINGER_MS = 1000;
/** Windows has no process groups. */
const HAS_GROUPS = process.platform !== 'win32';

export interface Execution {
  command: string;
  input: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  outputBytes: number;
  signal: AbortSignal;
}

export interface Executed {
  stdout: Buffer;
  /** Its end. */
  stderr: string;
  /** Why the command did not end well, as in "exited with code 3". */
  fault?: string;
}

const running = new Set<ChildProcess>();

function killGroup(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (!HAS_GROUPS)
    return void spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore' });
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // Nothing of the group is left.
  }
}

// A group of its own hears no Ctrl-C, so it would outlive us.
process.on('exit', () => running.forEach(killGroup));

/** Runs a shell command in a process group of its own, and leaves none of that group behind. */
export function execute({ command, input, env, timeoutSeconds, outputBytes, signal }: Execution) {
  return new Promise<Executed>((resolve) => {
    const child = spawn(command, { shell: true, detached: HAS_GROUPS, env });
    const stdout: Buffer[] = [];
    let room = outputBytes;
    let stderr = Buffer.alloc(0);
    let fault: string | undefined;
    let timer = setTimeout(stop, timeoutSeconds * 1000, `timed out after ${timeoutSeconds} s`);
    const interrupt = () => stop('was interrupted');

    function stop(cause?: string) {
      fault ??= cause;
      killGroup(child);
      clearTimeout(timer);
      // A process that left the group can hold the pipes open for ever.
      timer = setTimeout(finish, LINGER_MS);
    }

    function finish() {
      if (!running.delete(child)) return;
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupt);
      killGroup(child);
      for (const stream of child.stdio) stream?.destroy();
      resolve({ stdout: Buffer.concat(stdout), stderr: stderr.toString(), fault });
    }

    running.add(child);
    signal.addEventListener('abort', interrupt);
    child.on('close', finish).on('error', (error) => stop(`could not be started: ${error.message}`));
    child.on('exit', (code, killedBy) => {
      if (code !== 0) fault ??= killedBy ? `was killed by ${killedBy}` : `exited with code ${code}`;
      clearTimeout(timer);
      timer = setTimeout(stop, LINGER_MS);
    });
    // An agent need not read its input.
    child.stdin?.on('error', () => {}).end(input);
    child.stdout?.on('data', (chunk: Buffer) => {
      if (room < 0) return;
      stdout.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) stop('printed more than the limit for a run');
    });
    child.stderr?.on('data', (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_KEPT_BYTES);
    });
  });
}
