import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { renderHtml } from '../../core/reports/html/document.tsx';
import { renderJunit } from '../../core/reports/junit.ts';
import { renderMarkdown } from '../../core/reports/markdown.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { renderSarif } from '../../core/reports/sarif.ts';
import { CliError, messageOf } from '../cli-error.ts';

const RENDERERS = { junit: renderJunit, sarif: renderSarif, markdown: renderMarkdown, html: renderHtml };

type Kind = keyof typeof RENDERERS;
export type ReportPaths = Partial<Record<Kind, string>>;

export const reportFiles = (paths: ReportPaths) =>
  (Object.keys(RENDERERS) as Kind[]).flatMap((kind) => (paths[kind] ? [{ kind, file: paths[kind] }] : []));

const isStream = (file: string) => statSync(file, { throwIfNoEntry: false })?.isFile() === false;

/** Writes every file that it can, and returns what went wrong with the others. Null leaves no file. */
function writeEach(paths: ReportPaths, contentOf: (kind: Kind, file: string) => string | null): string[] {
  return reportFiles(paths).flatMap(({ kind, file }) => {
    try {
      const content = contentOf(kind, file);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content ?? '');
      if (content === null && !isStream(file)) rmSync(file);
      return [];
    } catch (error) {
      return `Can't write the --${kind} report: ${messageOf(error)}`;
    }
  });
}

/** Code scanning closes every alert that a SARIF file lacks, so only a sweep that tested everything has one. */
export const writeReports = (paths: ReportPaths, report: SweepReport, testedAll: boolean) =>
  writeEach(paths, (kind) => (kind === 'sarif' && !testedAll ? null : RENDERERS[kind](report)));

/** Proves the paths writable. A job that is then killed leaves `unfinished`, never an older, green report. */
export function reserveReports(paths: ReportPaths, unfinished: SweepReport): void {
  const files = reportFiles(paths).map(({ file }) => resolve(file));
  if (new Set(files).size < files.length)
    throw new CliError('Give each report a file of its own.', 'report_unwritable');
  const problems = writeEach(paths, (kind, file) =>
    kind === 'sarif' || isStream(file) ? null : RENDERERS[kind](unfinished),
  );
  if (problems.length > 0)
    throw new CliError([...problems, 'Nothing was started.'].join('\n'), 'report_unwritable');
}
