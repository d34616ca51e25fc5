/** Microseconds since the Unix epoch: the unit of every stored time. */
export type Micros = number;

export const SECOND = 1_000_000;
export const DAY = 86_400 * SECOND;

export const now = (): Micros => Date.now() * 1000;

let lastTick: Micros = 0;

/** As `now`, but later than every earlier tick of this process, so that it orders events. */
export function tick(): Micros {
  lastTick = Math.max(now(), lastTick + 1);
  return lastTick;
}

export const toDate = (time: Micros | bigint) => new Date(Math.floor(Number(time) / 1000));

/** The REST spelling: 2026-08-15T18:03:11.402910+00:00. */
export function timestamp(time: Micros | bigint): string {
  const micros = String(Number(time) % 1000).padStart(3, '0');
  return `${toDate(time).toISOString().slice(0, -1)}${micros}+00:00`;
}

let month = { name: '', from: 0, until: 0 };

/** The current UTC month as YYYY-MM. Every request asks, so it is worked out once a month. */
export function currentMonth(): string {
  const time = Date.now();
  if (time < month.from || time >= month.until) {
    const date = new Date(time);
    month = {
      name: date.toISOString().slice(0, 7),
      from: Date.UTC(date.getUTCFullYear(), date.getUTCMonth()),
      until: Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1),
    };
  }
  return month.name;
}

export function nextMonthStart(): Micros {
  currentMonth();
  return month.until * 1000;
}

export const END_OF_TIME: Micros = Number.MAX_SAFE_INTEGER;
