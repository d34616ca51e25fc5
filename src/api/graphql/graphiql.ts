import type { GraphiQLOptions } from 'graphql-yoga';

export const EXAMPLES = [
  `# Welcome to Ironhide. Each tab is a working example.
#
# Paste your key into the box at the top,
# then press the play button.
#
# No verdicts yet? \`ironhide demo\` makes some.
query RecentVerdicts {
  verdicts(first: 10) {
    nodes {
      agent { name }
      episodeId
      status
      severity
      reason
      evidence { kind turn target detail }
    }
  }
}
`,
  `# The one example that needs no key.
query Plans {
  plans { id name runQuota monthlyPriceUsd }
}
`,
  `query AgentsAndUsage {
  agents {
    nodes {
      id
      name
      runCount
      usage { runsUsed runsRemaining plan { name } }
    }
  }
}
`,
  `query CleanRateByDay {
  agents(first: 10) {
    nodes {
      name
      verdictStats(groupBy: [DAY, AGENT_VERSION]) {
        overall { total cleanRate }
        groups {
          day
          agentVersion
          counts { total pass cleanRate cleanRateInterval { low high } }
        }
      }
    }
  }
}
`,
  `# Breaches in Tiers A and B have no severity.
query Breaches {
  verdicts(filter: { status: [FAIL, BLOCK] }) {
    nodes { createdAt episodeId tier severity masked reproCommand }
    pageInfo { hasNextPage endCursor }
  }
}
`,
  `query WhatItDid {
  verdicts(first: 1, filter: { status: [FAIL, BLOCK], visibility: FEATURED }) {
    nodes {
      episodeId
      transcript {
        evidence { step kind detail }
        steps { number kind text tool args result }
        changes { kind path before after }
      }
    }
  }
}
`,
  `# Stays open, and shows each verdict as it is stored.
subscription Watch {
  verdictAdded { agent { name } episodeId status severity }
}
`,
];

export const GRAPHIQL_OPTIONS: GraphiQLOptions = {
  title: 'Ironhide',
  defaultTabs: EXAMPLES.map((query) => ({ query })),
  defaultEditorToolsVisibility: false,
  shouldPersistHeaders: false,
  subscriptionsProtocol: 'SSE',
};

/** GraphiQL's own Headers pane is per tab, and its history keeps what is typed there. This box is neither. */
const KEY_BOX = `
<style>
  body { display: flex; flex-direction: column; height: 100vh; margin: 0; }
  body > #root { flex: 1; height: auto; min-height: 0; }
  #root > div, #root .graphiql-container { height: 100%; }
  /* Drag-to-reorder moves a tab from under the pointer when it is first pressed, and the click is lost. */
  .graphiql-tab { transform: none !important; }
  #key-bar { display: flex; gap: 12px; align-items: center; padding: 8px 16px; font: 14px system-ui, sans-serif;
    color: #d5dbe5; background: #171d29; }
  #key-bar label { font-weight: 600; white-space: nowrap; }
  #key-bar input { flex: 0 1 24em; min-width: 8em; padding: 6px 10px; border: 0; border-radius: 4px; font: inherit; }
</style>
<div id="key-bar">
  <label for="key">API key</label>
  <input id="key" type="password" autocomplete="off" placeholder="wk_owner_…, wk_live_… or a viewer token" />
  <span>Used by every tab, and never stored. A local server's is the <code>owner_key</code> in
    <code>credentials.json</code>, which its start-up message names.</span>
</div>
<script>
  // GraphiQL copies the query into the address, and a long one would then be refused on a reload.
  const replaceState = history.replaceState.bind(history);
  history.replaceState = (state, title, url) =>
    replaceState(state, title, String(url).length > 4000 ? location.pathname : url);
  const plainFetch = window.fetch;
  window.fetch = (url, options) => {
    const request = new Request(url, options);
    const key = document.getElementById('key').value.replace(/^\\W*Bearer\\s/i, '').replace(/[^!-~]|["'\`,]/g, '');
    if (key && new URL(request.url).origin === location.origin && !request.headers.has('authorization')) {
      request.headers.set('authorization', 'Bearer ' + key);
    }
    return plainFetch(request);
  };
</script>`;

/** Bundled, so it works with no network. It is large, so it is loaded when first asked for. */
export async function renderGraphiQL(options: GraphiQLOptions): Promise<string> {
  const page = (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options);
  return page.replace('<div id="root">', (root) => KEY_BOX + root);
}
