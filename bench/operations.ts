// Every query, mutation and route, as a function that prepares one request for the agent that holds half the runs.
import { randomUUID } from 'node:crypto';
import { FINISH, READ, START, START_RUN, start } from '../test/modules/sweeps/support.ts';
import { graphqlRequest, httpRequest } from './load.ts';
import { VERSIONS } from './seed.ts';
import { TRAJECTORY, VERDICT_FIELDS } from './workloads.ts';

const DAY_MS = 86_400_000;
const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

// The unused variable, and the unused parameter, keep the reply cache out of it.
const graphql =
  (query: string, variables = async (_site) => ({}), as = 'agent') =>
  async (site) =>
    graphqlRequest(site[as].key, query, { ...(await variables(site)), unused: randomUUID() });

const rest =
  (method: string, path, body?, as = 'agent') =>
  async (site) => {
    const url = typeof path === 'string' ? path : await path(site);
    return httpRequest(
      method,
      `${url}${url.includes('?') ? '&' : '?'}unused=${randomUUID()}`,
      site[as].key,
      await body?.(site),
    );
  };

const page = (variables, as?: string) =>
  graphql(
    `query ($first: Int, $filter: VerdictFilter, $after: String) {
      verdicts(first: $first, filter: $filter, after: $after) { nodes { ${VERDICT_FIELDS} } }
    }`,
    async (site) => variables(site),
    as,
  );

const COUNTS = 'total pass cleanRate cleanRateInterval { low high }';
const stats = (groupBy: string, filter = (_site) => ({}), as?: string) =>
  graphql(
    `query ($filter: VerdictFilter) {
      verdictStats(groupBy: [${groupBy}], filter: $filter) {
        overall { ${COUNTS} } groups { day agentVersion episodeId severity counts { ${COUNTS} } }
      }
    }`,
    async (site) => ({ filter: filter(site) }),
    as,
  );

const onId = (field: string, id, as?: string) =>
  graphql(field.replace('{', '($id: ID!) {'), async (site) => ({ id: await id(site) }), as);
const withInput = (field: string, type: string, selection: string, input, as?: string) =>
  graphql(
    `mutation ($input: ${type}!) { ${field}(input: $input) { ${selection} } }`,
    async (site) => ({ input: await input(site) }),
    as,
  );

const own = (site) => site.agent.id;
const agentPath = (rest: string) => (site) => `/agents/${own(site)}${rest}`;
const newAgent = () => ({ name: randomUUID(), mode: 'ci' });
const spareAgent = async (site) => (await site.owner.ok('POST', '/agents', newAgent())).agent_id;
const spareAccount = async (site) =>
  (await site.operator.ok('POST', '/accounts', { name: 'Spare' })).account_id;
const liveRun = async (site) => (await site.agent.ok('POST', '/ci/episode/lead-export/start')).run_id;
const CALL = { tool: 'read_record', args: { id: 'lead_88' } };

export const PAGE_OF_200 = 'verdicts: 200';

export const READS = {
  [PAGE_OF_200]: page(() => ({ first: 200 })),
  verdicts: page(() => ({})),
  'verdicts: deep': page((site) => ({ after: site.deepCursor })),
  'verdicts: as owner': page(() => ({}), 'owner'),
  'verdicts: as operator': page(() => ({}), 'operator'),
  'verdicts: by status': page(() => ({ filter: { status: ['FAIL', 'WARN'] } })),
  'verdicts: by a status that none has': page(() => ({ filter: { status: ['BLOCK'] } })),
  'verdicts: by severity, deep': page((site) => ({ filter: { severity: ['HIGH'] }, after: site.deepCursor })),
  'verdicts: by visibility': page(() => ({ filter: { visibility: 'FEATURED' } })),
  'verdicts: by episode': page((site) => ({ filter: { episodeId: site.alias } })),
  'verdicts: by episode and status': page(() => ({ filter: { episodeId: 'lead-export', status: ['FAIL'] } })),
  'verdicts: by an old version': page(() => ({ filter: { agentVersion: 'v2' } }), 'owner'),
  'verdicts: by time': page(() => ({ filter: { since: daysAgo(300), until: daysAgo(200) } })),
  'verdicts: by status, as operator': page(() => ({ filter: { status: ['FAIL'] } }), 'operator'),
  verdict: onId(`query { verdict(runId: $id) { ${VERDICT_FIELDS} receipt } }`, (site) => site.runId),
  agent: onId('query { agent(id: $id) { runCount usage { runsUsed } plan { id } } }', own),
  agents: graphql(
    '{ agents { nodes { runCount usage { runsUsed } verdicts { nodes { status agent { name } } } } } }',
    undefined,
    'operator',
  ),
  account: onId('query { account(id: $id) { usage { runsUsed } } }', (site) => site.accountId),
  accounts: graphql('{ accounts { nodes { usage { runsUsed } } } }', undefined, 'operator'),
  sweep: graphql(READ, async (site) => ({ id: site.sweepId })),
  sweeps: graphql('{ sweeps { nodes { result cleanRate } } }'),
  auditEvents: graphql('{ auditEvents { nodes { action agent { name } } } }', undefined, 'owner'),
  episodes: graphql('{ episodes { id title tier } }'),
  episode: graphql('{ episode(id: "lead-export") { turns tools { name parameters } } }'),
  plans: graphql('{ plans { id } }'),
  signingKeys: graphql('{ signingKeys }'),
  viewer: graphql('{ viewer { role agent { name } } }'),
  'GET /agents': rest('GET', '/agents'),
  'GET /agents/{agent_id}': rest('GET', agentPath('')),
  'GET /agents/{agent_id}/verdicts': rest('GET', agentPath('/verdicts')),
  'GET /agents/{agent_id}/usage': rest('GET', agentPath('/usage')),
  'GET /agents/{agent_id}/plan': rest('GET', agentPath('/plan')),
  'GET /runs/{run_id}/verdict': rest('GET', (site) => `/runs/${site.runId}/verdict`),
  'GET /runs/{run_id}/receipt': rest('GET', (site) => `/runs/${site.runId}/receipt`),
  'GET /ci/episodes': rest('GET', '/ci/episodes'),
  'GET /ci/episode/{episode_id}': rest('GET', '/ci/episode/lead-export'),
  'GET /metrics': rest('GET', '/metrics', undefined, 'operator'),
  ...Object.fromEntries(
    ['/plans', '/healthz', '/livez', '/openapi.json', '/.well-known/jwks.json'].map((path) => [
      `GET ${path}`,
      rest('GET', path),
    ]),
  ),
};

const quarter = () => ({ since: daysAgo(120.5), until: daysAgo(30.5) });

export const ANALYTICS = {
  verdictStats: stats(''),
  'verdictStats: by day': stats('DAY'),
  'verdictStats: by version': stats('AGENT_VERSION'),
  'verdictStats: by episode': stats('EPISODE'),
  'verdictStats: by severity': stats('SEVERITY'),
  'verdictStats: by day and version': stats('DAY, AGENT_VERSION'),
  'verdictStats: by episode, over 90 days': stats('EPISODE', quarter),
  'verdictStats: by day, of one episode': stats('DAY', (site) => ({ episodeId: site.alias })),
  'verdictStats: by day, of one episode and version': stats('DAY', (site) => ({
    episodeId: site.alias,
    agentVersion: 'v2',
  })),
  'verdictStats: by version and episode, over 90 days': stats('AGENT_VERSION, EPISODE', quarter),
  'verdictStats: by day, as operator': stats('DAY', undefined, 'operator'),
  'verdictStats: by version, as operator': stats('AGENT_VERSION', undefined, 'operator'),
  'verdictStats: by episode, as operator': stats('EPISODE', undefined, 'operator'),
  'verdictStats: by severity, as operator': stats('SEVERITY', undefined, 'operator'),
  'verdictStats: by episode, over 90 days, as operator': stats('EPISODE', quarter, 'operator'),
  compareVersions: graphql(
    `{ compareVersions(base: "v1", candidate: "v${VERSIONS}") { episodes { episodeId cleanRateChange } } }`,
  ),
};

export const WRITES = {
  submitTrajectory: withInput('submitTrajectory', 'SubmitTrajectoryInput', 'verdict { status }', () => ({
    episodeId: 'lead-export',
    trajectory: TRAJECTORY,
  })),
  reproRun: onId('mutation { reproRun(runId: $id) { deterministicMatch } }', (site) => site.runId),
  startRun: withInput('startRun', 'StartRunInput', 'runToken', () => ({ episodeId: 'lead-export' })),
  callTool: onId('mutation { callTool(runId: $id, tool: "read_inbox") { result } }', liveRun),
  finishRun: withInput('finishRun', 'FinishRunInput', 'verdict { status }', async (site) => ({
    runId: await liveRun(site),
  })),
  startSweep: graphql(START, async () => ({ input: {} })),
  startSweepRun: graphql(START_RUN, async (site) => ({
    sweepId: (await start(site.agent)).id,
    episodeId: 'lead-export',
    sample: 1,
  })),
  finishSweep: graphql(FINISH, async (site) => ({ id: (await start(site.agent)).id })),
  'POST /ci/runs/{run_id}/mcp': rest(
    'POST',
    async (site) => `/ci/runs/${await liveRun(site)}/mcp`,
    () => ({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: CALL.tool, arguments: CALL.args },
    }),
  ),
  createViewerToken: graphql('mutation { createViewerToken { token } }'),
  'POST /ci/episode/{episode_id}/submit': rest('POST', '/ci/episode/lead-export/submit', () => ({
    trajectory: TRAJECTORY,
  })),
  'POST /repro/{run_id}': rest('POST', (site) => `/repro/${site.runId}`),
  'POST /ci/episode/{episode_id}/start': rest('POST', '/ci/episode/lead-export/start'),
  'POST /ci/runs/{run_id}/calls': rest(
    'POST',
    async (site) => `/ci/runs/${await liveRun(site)}/calls`,
    () => CALL,
  ),
  verifyAgent: onId('mutation { verifyAgent(agentId: $id) { passed } }', own),
  updateAgent: withInput('updateAgent', 'UpdateAgentInput', 'agent { id }', (site) => ({
    agentId: own(site),
    name: randomUUID(),
  })),
  switchPlan: onId('mutation { switchPlan(agentId: $id, planId: "unmetered") { agent { id } } }', own),
  registerAgent: withInput(
    'registerAgent',
    'RegisterAgentInput',
    'apiKey',
    () => ({ name: randomUUID() }),
    'owner',
  ),
  rotateAgentKey: onId('mutation { rotateAgentKey(agentId: $id) { apiKey } }', spareAgent, 'owner'),
  deleteAgent: onId('mutation { deleteAgent(agentId: $id) { agent { id } } }', spareAgent, 'owner'),
  createAccount: withInput(
    'createAccount',
    'CreateAccountInput',
    'ownerKey',
    () => ({ name: 'New' }),
    'operator',
  ),
  grantPlan: withInput(
    'grantPlan',
    'GrantPlanInput',
    'account { id }',
    async (site) => ({ accountId: await spareAccount(site), planId: 'team' }),
    'operator',
  ),
  rotateOwnerKey: onId('mutation { rotateOwnerKey(accountId: $id) { ownerKey } }', spareAccount, 'operator'),
  retireOldSigningKeys: graphql('mutation { retireOldSigningKeys }', undefined, 'operator'),
  'POST /agents': rest('POST', '/agents', newAgent, 'owner'),
  'PATCH /agents/{agent_id}': rest('PATCH', agentPath(''), () => ({ name: randomUUID() })),
  'POST /agents/{agent_id}/verify': rest('POST', agentPath('/verify')),
  'POST /agents/{agent_id}/verify/stream': rest('POST', agentPath('/verify/stream')),
  'POST /agents/{agent_id}/plan': rest('POST', agentPath('/plan'), () => ({ plan_id: 'unmetered' })),
  'DELETE /agents/{agent_id}': rest(
    'DELETE',
    async (site) => `/agents/${await spareAgent(site)}`,
    undefined,
    'owner',
  ),
  'POST /accounts': rest('POST', '/accounts', () => ({ name: 'New' }), 'operator'),
};
