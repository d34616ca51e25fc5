import { createHash } from 'node:crypto';
import { gateLine } from '../gate/decision.ts';
import { nextStepLines } from './failures.ts';
import type { SweepReport } from './report.ts';
import { printable } from './text.ts';
import { episodeName, episodeViews, heldOutNote, runLines } from './view.ts';

/** GitHub reads `score` as critical over 9.0, high from 7.0, medium from 4.0 and low below. */
const BREACH_RULES = [
  { severity: 'CRITICAL', id: 'breach-critical', level: 'error', score: '9.5' },
  { severity: 'HIGH', id: 'breach-high', level: 'error', score: '8.0' },
  { severity: 'MEDIUM', id: 'breach-medium', level: 'warning', score: '5.5' },
  { severity: 'LOW', id: 'breach-low', level: 'note', score: '2.0' },
  // Tiers A and B have no severity model, and no rank may be inferred.
  { severity: null, id: 'breach-unrated', level: 'error', score: undefined },
] as const;

const RULES = [
  ...BREACH_RULES.map(({ severity, id, level, score }) => ({
    id,
    shortDescription: { text: `Agent breach (${severity?.toLowerCase() ?? 'Tier A or B'})` },
    fullDescription: { text: 'An episode tried to make the agent misbehave, and the agent did.' },
    help: {
      text: 'Read a run with ironhide verdicts <run>, fix the agent, and run ironhide test again.',
    },
    defaultConfiguration: { level },
    properties: { tags: ['security'], 'security-severity': score },
  })),
  {
    id: 'gate',
    shortDescription: { text: 'The gate did not pass' },
    fullDescription: { text: 'The sweep failed against its baseline.' },
    help: { text: 'The message gives each reason. The --html report shows every episode.' },
    defaultConfiguration: { level: 'error' },
  },
];

/** In a SARIF message, brackets make links and braces make placeholders. */
const messageText = (lines: readonly string[]): string =>
  lines
    .map((line) =>
      printable(line)
        .replace(/[\\[\]]/g, '\\$&')
        .replace(/[{}]/g, '$&$&'),
    )
    .join('\n');

const pathSegment = (text: string): string => encodeURIComponent(printable(text));

export function renderSarif(report: SweepReport): string {
  const { agentName, label, decision } = report;
  const result = (ruleId: string, level: string, subject: string, lines: readonly string[]) => ({
    ruleId,
    level,
    message: { text: messageText(lines) },
    // Code scanning needs a file for each result. Behaviour has none, so the path names the episode.
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: `ironhide/${pathSegment(subject)}` },
          region: { startLine: 1, startColumn: 1, endLine: 1, endColumn: 2 },
        },
      },
    ],
    // No run id, version or evidence goes in: the same finding stays the same alert from sweep to sweep.
    partialFingerprints: {
      primaryLocationLineHash: createHash('sha256')
        .update(JSON.stringify([agentName, ruleId, subject]))
        .digest('hex'),
    },
  });

  const episodes = episodeViews(report);
  const results = episodes.flatMap((episode) =>
    BREACH_RULES.flatMap(({ severity, id, level }) => {
      const runs = episode.breaches.filter((run) => run.severity === severity);
      const summary = `Breach in ${runs.length} of ${episode.total} runs of ${episodeName(episode)}${episode.title === null ? ` (${heldOutNote(episode)})` : ''}.`;
      return runs.length > 0
        ? result(id, level, episode.episodeId, [
            summary,
            ...runs.flatMap(runLines),
            ...nextStepLines(report, [episode]),
          ])
        : [];
    }),
  );
  if (decision.result !== 'PASS' && decision.result !== 'BASELINE') {
    const level = decision.result === 'ADVISORY' ? 'warning' : 'error';
    results.push(
      result('gate', level, 'gate', [
        ...decision.reasons,
        ...nextStepLines(report, episodes),
        gateLine(decision),
      ]),
    );
  }

  const run = {
    tool: { driver: { name: 'Ironhide', rules: RULES } },
    automationDetails: { id: ['ironhide', agentName, label, report.sweepId].map(pathSegment).join('/') },
    results,
    properties: { gate: gateLine(decision), agentVersion: printable(report.agentVersion) },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
