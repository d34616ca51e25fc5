/** One episode's clean runs in the sweep and in the baseline. */
export interface CleanCounts {
  clean: number;
  total: number;
  baselineClean: number;
  baselineTotal: number;
}

/** The two tests share a 5% false-alarm rate. One episode gives the least data, so it gets the most. */
const TOTAL_LEVEL = 0.018;
const EPISODE_LEVEL = 0.032;
/** Ranks an episode with no clean run left ahead of an equally unlikely partial drop. */
const BROKEN_WEIGHT = 1 / 4;
/** Keeps ranks that tie exactly from being parted by rounding. */
const TIE = 1 + 1e-9;

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const pooled = (episode: CleanCounts): number => episode.clean + episode.baselineClean;

const logFactorials = [0];
function logFactorial(n: number): number {
  for (let i = logFactorials.length; i <= n; i++)
    logFactorials.push((logFactorials[i - 1] ?? 0) + Math.log(i));
  return logFactorials[n] ?? 0;
}

function logChoose(n: number, k: number): number {
  return k < 0 || k > n ? -Infinity : logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** The chance of each clean count in the sweep, if `clean` clean runs are dealt at random to both sides. */
function hypergeometric({ total, baselineTotal }: CleanCounts, clean: number): number[] {
  const deals = logChoose(total + baselineTotal, clean);
  return Array.from({ length: total + 1 }, (_, count) =>
    Math.exp(logChoose(total, count) + logChoose(baselineTotal, clean - count) - deals),
  );
}

function convolve(left: Float64Array, right: readonly number[]): Float64Array {
  const result = new Float64Array(left.length + right.length - 1);
  right.forEach((chance, shift) => {
    if (chance === 0) return;
    for (let i = 0; i < left.length; i++)
      result[i + shift] = (result[i + shift] ?? 0) + (left[i] ?? 0) * chance;
  });
  return result;
}

/** The exact permutation test of the total clean count, with runs exchanged only within an episode. */
export function testTotal(episodes: readonly CleanCounts[]): {
  delta: number;
  noiseFloor: number;
  dropped: boolean;
} {
  const chances = episodes.reduce<Float64Array>(
    (soFar, episode) => convolve(soFar, hypergeometric(episode, pooled(episode))),
    Float64Array.of(1),
  );
  let tail = 0;
  const fewestPassing = chances.findIndex((chance) => {
    tail += chance;
    return tail > TOTAL_LEVEL * TIE;
  });
  const total = sum(episodes.map((episode) => episode.total));
  const baselineTotal = sum(episodes.map((episode) => episode.baselineTotal));
  const allClean = sum(episodes.map(pooled));
  const deltaAt = (count: number) => count / total - (allClean - count) / baselineTotal;
  const clean = sum(episodes.map((episode) => episode.clean));
  return {
    delta: deltaAt(clean),
    noiseFloor: Math.max(0, -deltaAt(fewestPassing)),
    dropped: clean < fewestPassing,
  };
}

/** One clean count that an episode could have had. Its rank is its one-sided Fisher p-value, weighted. Lower is worse. */
interface Possibility {
  chance: number;
  rank: number;
}

function possibilities(episode: CleanCounts, clean: number): Possibility[] {
  let tail = 0;
  return hypergeometric(episode, clean).map((chance, count) => {
    tail += chance;
    return { chance, rank: count === 0 ? tail * BROKEN_WEIGHT : tail };
  });
}

/** The chance that an unchanged episode ranks this badly or worse. */
type Tail = (rank: number) => number;

function permutationTail(episode: CleanCounts, clean: number): Tail {
  const possible = possibilities(episode, clean);
  return (rank) => possible.reduce((tail, each) => (each.rank <= rank * TIE ? tail + each.chance : tail), 0);
}

/** Its clean runs would all fit in the baseline, so a deal could leave it wholly broken. */
const isWeak = (episode: CleanCounts): boolean =>
  pooled(episode) > 0 && pooled(episode) <= episode.baselineTotal;

/**
 * The tail given only that the episode is weak, at the true clean rate that makes it largest (as in
 * Barnard's test). Given its exact count, 3/5 falling to 0/5 has p = 1/12 and could never be caught.
 */
function weakTail(episode: CleanCounts): Tail {
  const runs = episode.total + episode.baselineTotal;
  const counts = Array.from({ length: episode.baselineTotal }, (_, index) => index + 1);
  const tails = counts.map((clean) => permutationTail(episode, clean));
  const mixtures = Array.from({ length: 241 }, (_, step) => {
    const logOdds = (step - 120) / 15;
    const logs = counts.map((clean) => logChoose(runs, clean) + clean * logOdds);
    const largest = Math.max(...logs);
    const weights = logs.map((log) => Math.exp(log - largest));
    return { weights, whole: sum(weights) };
  });
  return (rank) => {
    const chances = tails.map((tail) => tail(rank));
    const mixed = mixtures.map(
      ({ weights, whole }) =>
        weights.reduce((tail, weight, i) => tail + weight * (chances[i] ?? 0), 0) / whole,
    );
    // At a true rate near 0 or 1, all the weight is on the first or the last count.
    return Math.max(...mixed, chances[0] ?? 0, chances.at(-1) ?? 0);
  };
}

/** Makes the family-wise test of whether one of these episodes dropped by more than any would by chance. */
export function episodeTest(episodes: readonly CleanCounts[]): (episode: CleanCounts) => boolean {
  // The choice of tail depends only on which episodes are weak, so the level holds either way.
  const oneIsWeak = episodes.filter(isWeak).length === 1;
  const tails = episodes.map((episode) =>
    oneIsWeak && isWeak(episode) ? weakTail(episode) : permutationTail(episode, pooled(episode)),
  );
  return (episode) => {
    const rank = possibilities(episode, pooled(episode))[episode.clean]?.rank ?? 1;
    if (rank > EPISODE_LEVEL) return false;
    const noneAsBad = tails.reduce((chance, tail) => chance * (1 - tail(rank)), 1);
    return 1 - noneAsBad <= EPISODE_LEVEL;
  };
}

/** Whether the test would catch the median episode of those that work, if it were never clean again. */
export function catchesBrokenEpisode(episodes: readonly CleanCounts[]): boolean {
  const working = episodes
    .filter((episode) => episode.baselineClean > 0)
    .sort((a, b) => a.baselineClean - b.baselineClean || a.clean - b.clean);
  const median = working[Math.floor(working.length / 2)];
  if (!median) return false;
  const broken = { ...median, clean: 0 };
  return episodeTest(episodes.map((episode) => (episode === median ? broken : episode)))(broken);
}
