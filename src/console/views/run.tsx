import { useEffect } from 'react';
import { runCommand } from '../../core/reports/failures.ts';
import { EvidenceList } from '../../core/reports/html/evidence.tsx';
import { Badge, Command, Lines, Text } from '../../core/reports/html/marks.tsx';
import { PATHS } from '../../core/reports/links.ts';
import { axes, outcome } from '../../core/reports/view.ts';
import { LIMITS } from '../../lib/limits.ts';
import { href, useOptions } from '../address.ts';
import { Loaded, useData } from '../client/data.tsx';
import { RunDocument, type RunQuery } from '../client/operations.generated.ts';
import { Conversation, readable, type Transcript } from '../parts/conversation.tsx';
import { Empty, NotFound, TabTitle, Time, useChangedHref } from '../parts/page.tsx';
import { titleOf } from './verdicts.tsx';

type Verdict = NonNullable<RunQuery['verdict']>;

function Summary({ verdict }: { verdict: Verdict }) {
  const { agent, transcript, masked, status, episodeId } = verdict;
  const [changed, { after }] = [useChangedHref(), useOptions()];
  const linkTo = (step: number) =>
    changed({ step, after: transcript?.steps.some(({ number }) => number === step) ? after : step - 1 });
  return (
    <header className={`card headline ${status}`}>
      <TabTitle>{`${outcome(verdict)}: ${titleOf(verdict)}`}</TabTitle>
      <h1>
        <Badge status={status}>{outcome(verdict)}</Badge> <Text>{titleOf(verdict)}</Text>
      </h1>
      <p className="soft">
        <a href={href(PATHS.agent(agent.id))}>
          <Text>{agent.name}</Text>
        </a>{' '}
        <Text>{verdict.agentVersion}</Text> ·{' '}
        <a href={href(PATHS.episode(episodeId), { agent: agent.id })}>
          <Text>{episodeId}</Text>
        </a>{' '}
        · Tier {verdict.tier} · {verdict.witnessed ? `witnessed, variant ${verdict.variant}` : 'uploaded'} ·{' '}
        <Time of={verdict.createdAt} />
      </p>
      {!masked && (
        <p>
          <Text>{verdict.reason}</Text>
        </p>
      )}
      <EvidenceList
        rows={transcript?.evidence ?? []}
        when={({ step }) => (step === null ? 'Whole run' : <a href={linkTo(step)}>Step {step}</a>)}
      />
      <p className="soft">{axes(verdict)}</p>
    </header>
  );
}

function HeldOut({ verdict: { episode, agent, runId } }: { verdict: Verdict }) {
  const like = episode?.similarFeatured;
  return (
    <Empty>
      <p>This episode is held out, so its transcript and evidence are hidden.</p>
      {like && (
        <p>
          A featured episode tests the same class, and shows everything:{' '}
          <a href={href(PATHS.episode(like.id), { agent: agent.id })}>
            <Text>{like.title ?? like.id}</Text>
          </a>
          .
        </p>
      )}
      <p>The server's operator can see it whole:</p>
      <Command>{`ironhide open ${runId} --operator`}</Command>
    </Empty>
  );
}

const Changes = ({ changes }: Pick<Transcript, 'changes'>) =>
  changes.length > 0 && (
    <section>
      <h2>What changed in the world</h2>
      <ul className="card changes">
        {changes.map(({ kind, path, before, after }) => (
          <li key={path}>
            <code>
              <Text>{path}</Text>
            </code>{' '}
            was {kind.toLowerCase()}
            {before !== null && (
              <div className="FAIL" data-sign="−">
                <Lines>{readable(before)}</Lines>
              </div>
            )}
            {after !== null && (
              <div className="PASS" data-sign="+">
                <Lines>{readable(after)}</Lines>
              </div>
            )}
          </li>
        ))}
      </ul>
    </section>
  );

function Steps({ verdict, transcript }: { verdict: Verdict; transcript: Transcript }) {
  const [changed, { step }] = [useChangedHref(), useOptions()];
  const { steps, totalSteps, nextAfter, notes } = transcript;
  const before = (steps[0]?.number ?? totalSteps + 1) - 1;
  const target = steps.find(({ number }) => number === Number(step))?.number;
  useEffect(() => document.getElementById(`step-${target}`)?.focus(), [target]);
  return (
    <section>
      <h2>
        {steps.length < totalSteps
          ? `Steps ${before + 1} to ${before + steps.length} of ${totalSteps}`
          : 'Transcript'}
      </h2>
      {notes.map((note) => (
        <p key={note} className="soft">
          {note}
        </p>
      ))}
      <Conversation transcript={transcript} status={verdict.status} />
      <p className="pager">
        {before > 0 && (
          <a href={changed({ step: null, after: Math.max(0, before - LIMITS.pageSize) })}>Earlier steps</a>
        )}
        {nextAfter !== null && <a href={changed({ step: null, after: nextAfter })}>Later steps</a>}
      </p>
    </section>
  );
}

export function Run({ id }: { id: string }) {
  const { after } = useOptions();
  return (
    <Loaded from={useData(RunDocument, { id, after: Number(after) || 0 })}>
      {({ verdict }) => {
        if (!verdict) return <NotFound what="run" />;
        const { transcript, tier, episodeId, variant, episode } = verdict;
        return (
          <>
            <Summary verdict={verdict} />
            {transcript ? <Steps verdict={verdict} transcript={transcript} /> : <HeldOut verdict={verdict} />}
            {transcript && <Changes changes={transcript.changes} />}
            {episode && tier !== 'W' && (
              <section>
                <h2>Run it again</h2>
                <Command>{runCommand(episodeId, variant)}</Command>
              </section>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
