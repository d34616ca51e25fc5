import type { GraphiQLOptions } from 'graphql-yoga';

const HEADERS = JSON.stringify({ Authorization: 'Bearer PASTE_YOUR_KEY_HERE' }, null, 2);

export const EXAMPLES = [
  `# Welcome to Ironhide. Each tab is a working example.
#
# Paste your key into the Headers pane below, after "Bearer ".
# On a local server, it is the owner_key in the credentials.json
# that the start-up message names. \`ironhide demo\` makes some verdicts.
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
  verdictStats(groupBy: [DAY, AGENT_VERSION]) {
    overall { total cleanRate }
    groups {
      day
      agentVersion
      counts { total pass cleanRate cleanRateInterval { low high } }
    }
  }
}
`,
  `query Breaches {
  verdicts(filter: { status: [FAIL, BLOCK], severity: [CRITICAL, HIGH] }) {
    nodes { createdAt episodeId severity masked reproCommand }
    pageInfo { hasNextPage endCursor }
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
  defaultTabs: EXAMPLES.map((query) => ({ query, headers: HEADERS })),
  defaultHeaders: HEADERS,
  defaultEditorToolsVisibility: 'headers',
  // A key must not end up in the browser's storage.
  shouldPersistHeaders: false,
  subscriptionsProtocol: 'SSE',
};

/** Bundled, so it works with no network. It is large, so it is loaded when first asked for. */
export const renderGraphiQL = async (options: GraphiQLOptions) =>
  (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options);
