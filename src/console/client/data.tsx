import { type ReactNode, useEffect, useEffectEvent, useRef, useSyncExternalStore } from 'react';
import { type AnyVariables, type CombinedError, useQuery, useSubscription } from 'urql';
import { Text } from '../../core/reports/html/marks.tsx';
import { explain } from './client.ts';
import { NewVerdictDocument, type TypedDocumentString } from './operations.generated.ts';

const RECONNECT_MS = 3000;
const LEAST_GAP_MS = 500;
/** Catches what happened while no stream was open, and what streams don't tell of. */
const POLL_MS = 10_000;

export interface Data<Reply> {
  data: Reply | undefined;
  error: CombinedError | undefined;
  refresh(): void;
}

export function useData<Reply, Variables extends AnyVariables>(
  document: TypedDocumentString<Reply, Variables>,
  variables: Variables,
  { pause = false } = {},
): Data<Reply> {
  const [{ data, error }, ask] = useQuery<Reply>({ query: String(document), variables, pause });
  return { data, error, refresh: () => ask({ requestPolicy: 'network-only' }) };
}

function onVisibilityChange(notify: () => void) {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Asks again whenever a verdict arrives. A hidden tab holds no stream, since a browser and a key have few. */
export function useLive({ refresh }: Data<unknown>, agentId: string | undefined, isWanted = true): void {
  const isOn = useSyncExternalStore(onVisibilityChange, () => !document.hidden) && isWanted;
  const due = useRef<number>(undefined);
  const [{ data, fetching }, reconnect] = useSubscription({
    query: String(NewVerdictDocument),
    variables: { agentId },
    pause: !isOn,
  });
  const refreshSoon = useEffectEvent(() => {
    due.current ??= setTimeout(() => {
      due.current = undefined;
      refresh();
    }, LEAST_GAP_MS);
  });

  useEffect(() => {
    if (data) refreshSoon();
  }, [data]);
  useEffect(() => {
    if (!isOn) return;
    refreshSoon();
    const timer = fetching ? setInterval(refreshSoon, POLL_MS) : setTimeout(() => reconnect(), RECONNECT_MS);
    return () => clearTimeout(timer);
  }, [isOn, fetching, reconnect]);
}

/** The loading and error states of any view. */
export function Loaded<Reply>({ from, children }: { from: Data<Reply>; children(data: Reply): ReactNode }) {
  if (from.error) {
    return (
      <div className="card headline FAIL" role="alert">
        <p>
          <Text>{explain(from.error)}</Text>
        </p>
        <button type="button" onClick={from.refresh}>
          Try again
        </button>
      </div>
    );
  }
  if (from.data) return children(from.data);
  return (
    <p className="card soft" role="status">
      Loading…
    </p>
  );
}
