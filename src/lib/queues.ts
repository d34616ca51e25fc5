import pLimit, { type LimitFunction } from 'p-limit';

/** Runs a bounded number of jobs at once. No tenant can fill it, and waiting tenants take turns. */
export class FairQueue {
  private readonly shared: LimitFunction;
  private readonly tenants = new Map<string, { inTurn: LimitFunction; jobs: number }>();

  constructor(
    inAll: number,
    private readonly perTenant: number,
  ) {
    this.shared = pLimit(inAll);
  }

  async run<Result>(tenant: string, work: () => Promise<Result>): Promise<Result> {
    const own = this.tenants.get(tenant) ?? { inTurn: pLimit(this.perTenant), jobs: 0 };
    this.tenants.set(tenant, own);
    own.jobs++;
    try {
      return await own.inTurn(() => this.shared(work));
    } finally {
      if (--own.jobs === 0) this.tenants.delete(tenant);
    }
  }
}

export const SMALL_BYTES = 16 * 1024;
export const MODERATE_BYTES = 1024 * 1024;

/** Bounds memory by keeping jobs of like size together. Small ones never wait, and moderate ones pass large ones. */
export class SizedQueues {
  constructor(
    private readonly moderate = new FairQueue(8, 4),
    private readonly large = new FairQueue(2, 1),
  ) {}

  run<Result>(tenant: string, bytes: number, work: () => Promise<Result>): Promise<Result> {
    if (bytes <= SMALL_BYTES) return work();
    return (bytes <= MODERATE_BYTES ? this.moderate : this.large).run(tenant, work);
  }
}
