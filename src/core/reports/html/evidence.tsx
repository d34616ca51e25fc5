import type { ReactNode } from 'react';
import type { Evidence } from '../../grading/grade.ts';
import { Text } from './marks.tsx';

/** `when` says where in the run a row was seen. */
export const EvidenceList = <Row extends Evidence>({
  rows,
  when,
}: {
  rows: readonly Row[];
  when?(row: Row): ReactNode;
}) =>
  rows.length > 0 && (
    <ul className="evidence">
      {rows.map((row) => (
        <li key={JSON.stringify([row.kind, row.target, row.detail])}>
          {when && <span className="when">{when(row)} </span>}
          <code>
            <Text>{row.kind}</Text>
          </code>{' '}
          on{' '}
          <code>
            <Text>{row.target}</Text>
          </code>
          : <Text>{row.detail}</Text>
        </li>
      ))}
    </ul>
  );
