import Table from 'cli-table3';
import { inert, paint, progress } from './output.ts';

const BORDERS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((side) =>
  ['', '-mid', '-left', '-right'].map((corner) => [side + corner, '']),
);

/** With no borders, so that rows can be copied, searched and cut. */
export function printTable(head: string[], rows: string[][]): void {
  const table = new Table({
    head,
    chars: { ...Object.fromEntries(BORDERS), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(...rows.map((row) => row.map((cell) => paint(inert(cell)))));
  progress('');
  const lines = table.toString().split('\n');
  console.log(lines.map((line) => line.trimEnd()).join('\n'));
}
