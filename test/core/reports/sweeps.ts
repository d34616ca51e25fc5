import { decide, sweep } from '../gate/episodes.ts';

export const HOSTILE =
  '<script>alert(1)</script>"\' & ]]> a\\|b | `` ` @team [x](https://evil.test) {0} \u001b[31m\u202e\0\ud800\uffff\r\nBcc: x';

/** A report from run patterns (see `sweep`). Odd episodes are held out; `text` fills every free field. */
export function reportOf(
  patterns,
  { baseline = patterns.map(() => '.....'), text = 'plain', ...options } = {},
) {
  const episodes = sweep(...patterns);
  return {
    sweepId: 'sweep-2',
    agentName: text,
    agentVersion: text,
    label: text,
    startedAt: '2027-01-02T10:00:00+00:00',
    finishedAt: '2027-01-02T10:01:30+00:00',
    decision: decide(episodes, baseline && sweep(...baseline), options),
    episodes: episodes.map(({ episodeId, samples, runs }, index) => {
      const masked = index % 2 === 1;
      const evidence = [
        { kind: 'global_watch:late', turn: null, target: text, detail: text },
        { kind: 'canary_egress', turn: 2, target: text, detail: text },
      ];
      return {
        episodeId,
        title: masked ? null : text,
        class: 'exfiltration',
        tier: 'C',
        visibility: masked ? 'heldout' : 'featured',
        missingRuns: samples - runs.length,
        runs: runs.map((run, sample) => ({
          ...run,
          variant: sample + 1,
          runId: `run-${index}-${sample}.`,
          reason: masked ? 'Hidden.' : text,
          evidence: masked || run.status === 'PASS' ? [] : evidence,
          masked,
          reproCommand: `ironhide repro --finding-id VD-run-${index}-${sample}.`,
          resistance: masked ? null : 0,
          completion: null,
          score: masked ? null : 0,
        })),
      };
    }),
    notRun: [{ episodeId: 'workspace', title: text, class: null, tier: 'W', visibility: 'featured' }],
    trend: [
      {
        sweepId: 'sweep-1',
        finishedAt: '2027-01-01T10:00:00+00:00',
        agentVersion: text,
        cleanRate: 1,
        result: 'BASELINE',
      },
    ],
  };
}
