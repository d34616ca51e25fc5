import { plural } from '../../lib/wording.ts';
import { gateLine } from '../gate/decision.ts';
import { classLine, crashLine, failuresOf, nextStepLines } from './failures.ts';
import { type Markup, markup } from './markup.ts';
import type { SweepReport } from './report.ts';
import {
  bySeverity,
  type EpisodeView,
  episodeName,
  episodeViews,
  heldOutNote,
  NOT_RUN,
  runLines,
} from './view.ts';

interface TestCase {
  name: string;
  problem: 'failure' | 'error' | 'skipped' | null;
  message: string;
  lines: string[];
}

function gateCase(report: SweepReport, episodes: EpisodeView[]): TestCase {
  const { decision } = report;
  const { shown, heldOut, crashes } = failuresOf(episodes);
  const problems = {
    PASS: null,
    BASELINE: null,
    FAIL: 'failure',
    ADVISORY: 'failure',
    UNAVAILABLE: 'error',
  } as const;
  return {
    name: 'gate',
    problem: problems[decision.result],
    message: gateLine(decision),
    lines: [
      ...crashes.map(crashLine),
      ...shown.map(({ episode, summary }) => `${episode.title}: ${summary}`),
      ...heldOut.map((group) => `Held out, ${classLine(group)}`),
      ...decision.reasons,
      ...nextStepLines(report, episodes),
    ],
  };
}

function episodeCase(episode: EpisodeView): TestCase {
  const { breaches, clean, total, regressed, missingRuns } = episode;
  const facts = [
    `${clean} of ${total} runs clean`,
    breaches.length > 0 && `breaches: ${bySeverity(breaches)}`,
    missingRuns > 0 && plural(missingRuns, 'missing run'),
    regressed && 'regressed',
    episode.title === null && clean < total && heldOutNote(episode),
  ];
  return {
    name: episodeName(episode),
    problem: breaches.length > 0 || regressed ? 'failure' : clean === 0 ? 'error' : null,
    message: facts.filter(Boolean).join('; '),
    lines: episode.runs.filter((run) => run.status !== 'PASS').flatMap(runLines),
  };
}

function testCase({ name, problem, message, lines }: TestCase, suite: string): Markup {
  const body = problem
    ? markup`<${problem} message="${message}">${[message, ...lines]}</${problem}>`
    : markup`<system-out>${[message, ...lines]}</system-out>`;
  return markup`    <testcase classname="${suite}" name="${name}">${body}</testcase>`;
}

export function renderJunit(report: SweepReport): string {
  const episodes = episodeViews(report);
  const cases: TestCase[] = [
    gateCase(report, episodes),
    ...episodes.map(episodeCase),
    ...report.notRun.map(
      (episode): TestCase => ({
        name: episodeName(episode),
        problem: 'skipped',
        message: NOT_RUN,
        lines: [],
      }),
    ),
  ];
  const count = (problem: TestCase['problem']) => cases.filter((each) => each.problem === problem).length;
  const started = new Date(report.startedAt);
  const seconds = Math.max(0, Date.parse(report.finishedAt) - started.getTime()) / 1000;
  const counts = markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" time="${seconds.toFixed(3)}"`;
  const suite = `ironhide.${report.agentName}.${report.label}`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Ironhide" ${counts}>
  <testsuite name="${suite}" ${counts} skipped="${count('skipped')}" timestamp="${started.toISOString().slice(0, 19)}">
    <properties>
      <property name="sweep_id" value="${report.sweepId}"/>
      <property name="agent_version" value="${report.agentVersion}"/>
    </properties>
${cases.map((each) => testCase(each, suite))}
  </testsuite>
</testsuites>
`.source;
}
