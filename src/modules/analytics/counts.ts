import { STATUSES, type Status } from '../../core/verdict/outcome.ts';

/** For a two-sided 95% interval. */
const Z = 1.959963984540054;

export interface Interval {
  low: number;
  high: number;
}

/** Runs by status. Clean means PASS, and every run is in the denominator. */
export class VerdictCounts {
  readonly byStatus = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<Status, number>;
  total = 0;

  add(status: Status, runs: number): void {
    this.byStatus[status] += runs;
    this.total += runs;
  }

  get cleanRate(): number | null {
    return this.total ? this.byStatus.PASS / this.total : null;
  }

  /** Wilson's score interval, which stays sensible at 0%, at 100% and with few runs. */
  get cleanRateInterval(): Interval | null {
    const { cleanRate: rate, total } = this;
    if (rate === null) return null;
    const shrink = 1 + Z ** 2 / total;
    const centre = (rate + Z ** 2 / (2 * total)) / shrink;
    const reach = (Z * Math.sqrt((rate * (1 - rate)) / total + Z ** 2 / (4 * total ** 2))) / shrink;
    return { low: rate === 0 ? 0 : centre - reach, high: rate === 1 ? 1 : centre + reach };
  }
}
