import { type ComponentType, useEffect, useMemo, useRef } from 'react';
import { Provider } from 'urql';
import { Route, Router, Switch } from 'wouter';
import { type Links, LinksContext, Text } from '../core/reports/html/marks.tsx';
import { PATHS } from '../core/reports/links.ts';
import { href, useOptions, usePath } from './address.ts';
import { createClient } from './client/client.ts';
import { useData } from './client/data.tsx';
import { ViewerDocument } from './client/operations.generated.ts';
import { expire, signOut, useSession } from './client/session.ts';
import { NotFound } from './parts/page.tsx';
import { Agent } from './views/agent.tsx';
import { Agents } from './views/agents.tsx';
import { Classes } from './views/classes.tsx';
import { Episode } from './views/episode.tsx';
import { Run } from './views/run.tsx';
import { SignIn } from './views/sign-in.tsx';
import { Sweep } from './views/sweep.tsx';
import { Verdicts } from './views/verdicts.tsx';

const LISTS: [path: string, name: string, view: ComponentType][] = [
  ['/', 'Agents', Agents],
  ['/verdicts', 'Verdicts', Verdicts],
  ['/classes', 'Classes', Classes],
];

const ITEMS: Record<string, ComponentType<{ id: string }>> = {
  agents: Agent,
  sweeps: Sweep,
  runs: Run,
  episodes: Episode,
};

const LINKS: Links = {
  run: ({ runId }) => href(PATHS.run(runId)),
  episode: (id) => href(PATHS.episode(id)),
  sweep: (id) => href(PATHS.sweep(id)),
};

function Navigation() {
  const [current] = usePath();
  const viewer = useData(ViewerDocument, {}).data?.viewer;
  return (
    <>
      {LISTS.map(([path, name]) => (
        <a key={path} href={href(path)} aria-current={path === current ? 'page' : undefined}>
          {name}
        </a>
      ))}
      <a href="graphql">GraphiQL</a>
      <span className="who soft">
        {viewer && <Text>{viewer.agent?.name ?? viewer.account?.name ?? 'Operator: nothing is masked'}</Text>}
      </span>
      <button type="button" onClick={signOut}>
        Sign out
      </button>
    </>
  );
}

function Views() {
  const [[path], { after, step }] = [usePath(), useOptions()];
  const main = useRef<HTMLElement>(null);
  const page = step ? null : `${path} ${after}`;
  // Each view starts at its top, for the eye and for the keyboard.
  useEffect(() => {
    if (page === null) return;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);
  return (
    <main ref={main} tabIndex={-1}>
      <Switch>
        {LISTS.map(([path, , View]) => (
          <Route key={path} path={path}>
            <View />
          </Route>
        ))}
        {Object.entries(ITEMS).map(([folder, View]) => (
          <Route<{ id: string }> key={folder} path={`/${folder}/:id`}>
            {({ id }) => <View key={id} id={id} />}
          </Route>
        ))}
        <Route>
          <NotFound what="page" />
        </Route>
      </Switch>
    </main>
  );
}

export function App() {
  const { token, hasExpired } = useSession();
  const client = useMemo(() => (token ? createClient(token, () => expire(token)) : null), [token]);
  if (!client) {
    return (
      <>
        <nav>
          <b>Ironhide</b>
          <a href="graphql">GraphiQL</a>
        </nav>
        <main>
          <SignIn hasExpired={hasExpired} />
        </main>
      </>
    );
  }
  return (
    <Provider key={token} value={client}>
      <Router hook={usePath}>
        <LinksContext value={LINKS}>
          <nav>
            <b>Ironhide</b>
            <Navigation />
          </nav>
          <Views />
        </LinksContext>
      </Router>
    </Provider>
  );
}
