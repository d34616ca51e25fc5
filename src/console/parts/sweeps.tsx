import { Badge } from '../../core/reports/html/marks.tsx';
import { PATHS } from '../../core/reports/links.ts';
import type { TrendPoint } from '../../core/reports/report.ts';
import { href } from '../address.ts';
import type { SweepRowFragment } from '../client/operations.generated.ts';

/** The decided sweeps of one label. */
export const trendOf = (sweeps: SweepRowFragment[], label: string) =>
  sweeps.filter(
    (sweep): sweep is SweepRowFragment & TrendPoint => sweep.label === label && sweep.result !== null,
  );

export const ResultLink = ({ sweep }: { sweep: SweepRowFragment }) => (
  <a href={href(PATHS.sweep(sweep.sweepId))} className="plain">
    <Badge status={sweep.result ?? 'RUNNING'} />
  </a>
);
