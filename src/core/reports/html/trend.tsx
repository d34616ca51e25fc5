import { scaleLinear } from '@visx/scale';
import { LinePath } from '@visx/shape';
import { use } from 'react';
import { percent, plural } from '../../../lib/wording.ts';
import type { TrendPoint } from '../report.ts';
import { clipped, printable } from '../text.ts';
import { GLYPHS, LinksContext } from './marks.tsx';

// Across is in percent and down in pixels, so a chart fits any width with no script and its text keeps its size.

const oldestFirst = (points: readonly TrendPoint[]) =>
  points.toSorted((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt));

function scalesFor(points: readonly TrendPoint[], [top, bottom]: [number, number]) {
  const lowest = Math.min(0.8, Math.floor(Math.min(...points.map(({ cleanRate }) => cleanRate)) * 5) / 5);
  const across = scaleLinear({ domain: [0, points.length - 1], range: [0, 100] });
  return {
    lowest,
    x: (index: number) => across(index),
    y: scaleLinear({ domain: [lowest, 1], range: [bottom, top] }),
  };
}

function Line({
  points,
  height,
  x,
  y,
}: { points: TrendPoint[]; height: number } & ReturnType<typeof scalesFor>) {
  return (
    <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" height={height} aria-hidden="true">
      <LinePath
        data={points}
        x={(_point, index) => x(index)}
        y={({ cleanRate }) => y(cleanRate)}
        className="line"
      />
    </svg>
  );
}

const describe = ({ agentVersion, finishedAt, result, cleanRate }: TrendPoint) =>
  printable(`${agentVersion}, ${finishedAt.slice(0, 10)}: ${result}, ${percent(cleanRate)} clean`);

export function Trend(props: { points: readonly TrendPoint[] }) {
  const links = use(LinksContext);
  const points = oldestFirst(props.points);
  const scales = scalesFor(points, [30, 140]);
  const { lowest, x, y } = scales;
  const last = points.length - 1;
  return (
    <figure className="card trend">
      <svg className="axis" height="178" aria-hidden="true">
        {[lowest, (lowest + 1) / 2, 1].map((rate) => (
          <text key={rate} x="16" y={y(rate)}>{`${Math.round(rate * 100)}%`}</text>
        ))}
      </svg>
      <svg height="178" aria-label={`The clean rate over ${plural(points.length, 'sweep')}, oldest first`}>
        {[lowest, (lowest + 1) / 2, 1].map((rate) => (
          <line key={rate} x1="0" x2="100%" y1={y(rate)} y2={y(rate)} />
        ))}
        <Line points={points} height={178} {...scales} />
        {points.map((point, index) => {
          const at = { x: `${x(index)}%`, y: y(point.cleanRate) };
          const isEnd = index === 0 || index === last;
          const isLabelled =
            isEnd || (index >= last / 8 && (last - index) % Math.ceil(points.length / 7) === 0);
          return (
            <a key={point.sweepId} href={links.sweep(point.sweepId)} className={point.result}>
              <title>{describe(point)}</title>
              <circle cx={at.x} cy={at.y} r="9" />
              <text {...at}>{GLYPHS[point.result]}</text>
              {isLabelled && (
                <g className={isEnd ? 'caption' : 'caption wide'}>
                  <text x={at.x} y={at.y - 19}>
                    {percent(point.cleanRate)}
                  </text>
                  <text x={at.x} y="168">
                    {clipped(point.agentVersion, 10)}
                  </text>
                </g>
              )}
            </a>
          );
        })}
      </svg>
    </figure>
  );
}

export function Sparkline(props: { points: readonly TrendPoint[] }) {
  const points = oldestFirst(props.points);
  const scales = scalesFor(points, [5, 31]);
  return (
    <svg className="sparkline" height="36" role="img">
      <title>{`Clean rate: ${points.map(({ cleanRate }) => percent(cleanRate)).join(', ')}`}</title>
      <Line points={points} height={36} {...scales} />
      {points.map(({ sweepId, result, cleanRate }, index) => (
        <circle key={sweepId} className={result} cx={`${scales.x(index)}%`} cy={scales.y(cleanRate)} r="3" />
      ))}
    </svg>
  );
}
