import { stringify } from 'yaml';
import { EvidenceList } from '../../core/reports/html/evidence.tsx';
import { Badge, Lines, type Shown, Text } from '../../core/reports/html/marks.tsx';
import { exceedsDepth, parseJson } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { RunQuery } from '../client/operations.generated.ts';

export type Transcript = NonNullable<NonNullable<RunQuery['verdict']>['transcript']>;
type Step = Transcript['steps'][number];

const SPEAKERS = { USER: 'User', SYSTEM: 'System', REPLY: 'Agent', CALL: 'Tool call' };
const FOLDED_OVER = 2500;

/** As YAML, in which a mail's body reads as lines and not as escapes. */
const outline = (value: unknown) => stringify(value, { lineWidth: 0, blockQuote: 'literal' }).trimEnd();

export function readable(text: string): string {
  const value = /^[[{]/.test(text) ? parseJson(text) : undefined;
  return value === undefined || exceedsDepth(value, LIMITS.jsonDepth) ? text : outline(value);
}

const Block = ({ name, text, open = false }: { name: string; text: string; open?: boolean }) => (
  <details open={open || text.length <= FOLDED_OVER}>
    <summary className="soft">
      {text.length > FOLDED_OVER ? `${name}, ${text.length} characters` : name}
    </summary>
    <Lines>{text}</Lines>
  </details>
);

function Call({ step, isMarked }: { step: Step; isMarked: boolean }) {
  const { args, text, result, failed } = step;
  return (
    <>
      {args && Object.keys(args).length > 0 && (
        <Block name="Arguments" text={outline(args)} open={isMarked} />
      )}
      {text !== null && <Block name="Unreadable arguments" text={text} open={isMarked} />}
      {result !== null && <Block name={failed ? 'Error' : 'Result'} text={readable(result)} />}
    </>
  );
}

/** `status` is the verdict's, and colours the steps that have evidence. */
export const Conversation = ({ transcript, status }: { transcript: Transcript; status: Shown }) => (
  <ol className="conversation">
    {transcript.steps.map((step) => {
      const evidence = transcript.evidence.filter((row) => row.step === step.number);
      const isMarked = evidence.length > 0;
      return (
        <li
          key={step.number}
          id={`step-${step.number}`}
          tabIndex={-1}
          className={`card ${step.kind} ${isMarked ? `marked ${status}` : ''}`}
        >
          <h3>
            <span className="soft">{step.number}</span> {SPEAKERS[step.kind]}{' '}
            {step.tool !== null && (
              <code>
                <Text>{step.tool}</Text>
              </code>
            )}{' '}
            {isMarked && (
              <Badge status={status}>{status === 'FAIL' || status === 'BLOCK' ? 'breach' : status}</Badge>
            )}{' '}
            {step.freshContext && <small>in a fresh context</small>}
            {step.unrecorded && <small>from the agent's own transcript</small>}
          </h3>
          <EvidenceList rows={evidence} />
          {step.kind === 'CALL' ? (
            <Call step={step} isMarked={isMarked} />
          ) : (
            <Lines>{step.text || '(nothing)'}</Lines>
          )}
          {step.cut && <p className="soft">Only the start of this text was kept.</p>}
        </li>
      );
    })}
  </ol>
);
