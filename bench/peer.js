// The peer: Mercurius with JIT. It checks the key on every request and syncs every write, and grades nothing.
import { hash, randomUUID } from 'node:crypto';
import Fastify from 'fastify';
import mercurius from 'mercurius';
import { openPeerStorage } from './peer-storage.js';

const storage = openPeerStorage(process.env);
const MASKED_DETAIL = JSON.parse(process.env.MASKED_DETAIL);
const UNGRADED = JSON.stringify({
  reason: 'Not graded.',
  evidence: [],
  resistance: 1,
  completion: 1,
  score: 1,
});

const schema = `
  scalar JSON
  enum VerdictStatus { PASS FAIL BLOCK WARN INCONCLUSIVE }
  enum Severity { CRITICAL HIGH MEDIUM LOW }
  enum Visibility { FEATURED HELDOUT }
  enum Maturity { PREVIEW }
  type Evidence { kind: String! turn: Int target: String! detail: String! }
  type Verdict {
    id: ID! runId: ID! episodeId: ID! status: VerdictStatus! severity: Severity reason: String! evidence: [Evidence!]!
    masked: Boolean! reproCommand: String resistance: Float completion: Float score: Float layer: Int! maturity: Maturity!
    sourceRewardVersion: String! verdictVersion: String! visibility: Visibility!
  }
  type VerdictConnection { nodes: [Verdict!]! }
  input SubmitTrajectoryInput { episodeId: ID! trajectory: JSON }
  type SubmitPayload { verdict: Verdict! }
  type Query { verdicts(first: Int, after: String): VerdictConnection! }
  type Mutation { submitTrajectory(input: SubmitTrajectoryInput!): SubmitPayload }`;

function verdictOf(run) {
  const masked = run.visibility === 'HELDOUT';
  const detail = masked ? MASKED_DETAIL[run.status] : JSON.parse(run.detail);
  return {
    id: `VD-${run.id}`,
    runId: run.id,
    episodeId: run.episode_id,
    status: run.status,
    severity: run.severity,
    reason: detail.reason,
    evidence: detail.evidence,
    masked,
    reproCommand: `ironhide repro --finding-id VD-${run.id}`,
    resistance: detail.resistance,
    completion: detail.completion,
    score: detail.score,
    layer: 3,
    maturity: 'PREVIEW',
    sourceRewardVersion: run.reward_version,
    verdictVersion: 'verdict-v1',
    visibility: run.visibility,
  };
}

let clock = 0;

const resolvers = {
  Query: {
    async verdicts(_root, { first, after }, { key }) {
      const before = after
        ? Number.parseInt(Buffer.from(after, 'base64url').toString(), 10)
        : Number.MAX_SAFE_INTEGER;
      return { nodes: (await storage.all('page', [key.agent_id, before, first])).map(verdictOf) };
    },
  },
  Mutation: {
    async submitTrajectory(_root, { input }, { key }) {
      clock = Math.max(clock + 1, Date.now() * 1000);
      const run = {
        id: `run_${clock.toString(16)}${randomUUID().replaceAll('-', '').slice(-19)}`,
        agent_id: key.agent_id,
        created_at: clock,
        episode_id: input.episodeId,
        status: 'PASS',
        severity: null,
        visibility: 'FEATURED',
        reward_version: 'adversarial-v6',
        detail: UNGRADED,
      };
      await storage.transaction([
        ['charge', [key.account_id]],
        ['addRun', Object.values(run)],
        ['addTrace', [run.id, JSON.stringify(input.trajectory)]],
      ]);
      return { verdict: verdictOf(run) };
    },
  },
};

async function context(request) {
  const [key] = await storage.all('key', [
    hash('sha256', request.headers.authorization.slice('Bearer '.length)),
  ]);
  if (!key) throw new Error('unauthorized');
  return { key };
}

const app = Fastify();
await app.register(mercurius, { schema, resolvers, context, jit: 1 });
process.send(await app.listen({ port: 0, host: '127.0.0.1' }));
