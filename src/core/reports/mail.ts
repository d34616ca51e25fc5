import { plural } from '../../lib/wording.ts';
import { gateLine } from '../gate/decision.ts';
import { classLine, failuresOf, nextStepLines } from './failures.ts';
import type { SweepReport } from './report.ts';
import { clipped, printable } from './text.ts';
import {
  bySeverity,
  cleanSummary,
  episodeName,
  episodeViews,
  HEADLINES,
  NOT_RUN,
  outcome,
  totals,
} from './view.ts';

/** Holds no evidence: that may quote a secret, or an attacker's address that a mail client would link. */
export function renderMail(report: SweepReport): { subject: string; text: string } {
  const { decision, notRun } = report;
  const episodes = episodeViews(report);
  const { shown, heldOut } = failuresOf(episodes);
  const toFix = [
    ...shown.map(({ episode, summary }) => `- ${episode.title} (${episode.episodeId}): ${summary}`),
    ...heldOut.map((group) => `- Held out, ${classLine(group)}`),
  ];
  const breaches = episodes
    .filter((episode) => episode.breaches.length > 0)
    .flatMap((episode) => [
      episodeName(episode),
      ...episode.breaches.map((run) => `  ${outcome(run)}  ${run.reproCommand ?? run.runId}`),
      '',
    ]);
  const lines = [
    `${decision.result}: ${HEADLINES[decision.result]}.`,
    '',
    `Agent:    ${report.agentName}`,
    `Version:  ${report.agentVersion}`,
    `Label:    ${report.label}`,
    `Sweep:    ${report.sweepId}`,
    `Finished: ${report.finishedAt}`,
    '',
    ...(toFix.length > 0 ? ['What to fix:', ...toFix, ''] : []),
    ...nextStepLines(report, episodes).flatMap((line) => [line, '']),
    `${cleanSummary(report)}.`,
    ...decision.reasons.map((reason) => `- ${reason}`),
    ...(notRun.length > 0 ? [`- Not run: ${plural(notRun.length, 'episode')}. ${NOT_RUN}`] : []),
    '',
    `Breaches: ${bySeverity(totals(report).breaches) || 'none'}.`,
    '',
    ...breaches,
    gateLine(decision),
    '',
  ];
  return {
    subject: `Ironhide report ready: ${decision.result} for ${clipped(report.agentName, 60)} (${clipped(report.label, 40)})`,
    text: lines.map(printable).join('\n'),
  };
}
