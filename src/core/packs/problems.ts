export interface Problem {
  file: string;
  /** 1-based; 1 when the problem is with the file as a whole. */
  line: number;
  /** Such as `tripwires.0.if`; empty when no key is at fault. */
  key: string;
  message: string;
}

export function formatProblem({ file, line, key, message }: Problem): string {
  return `${file}:${line}: ${key && `${key}: `}${message}`;
}

export function fileProblem(file: string, message: string): Problem {
  return { file, line: 1, key: '', message };
}

/** A fault in a world is met once for each episode that extends it. */
export function distinct(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

export class PackError extends Error {
  override readonly name = 'PackError';
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map(formatProblem).join('\n'));
    this.problems = problems;
  }
}
