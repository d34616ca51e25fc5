import type { Logger } from 'pino';
import { accountLookup } from './accounts/accounts.ts';
import { type LocalAccount, openLocalAccount, resolveSecrets } from './accounts/local-account.ts';
import { PlanCatalog } from './accounts/plans.ts';
import { agentLookup } from './agents/agents.ts';
import { Authenticator } from './auth/authenticator.ts';
import { Tokens } from './auth/tokens.ts';
import { Library } from './catalog/library.ts';
import type { Config } from './config.ts';
import { loadPacks, PackError } from './episodes/load.ts';
import { SetupError } from './errors.ts';
import { LiveWorlds } from './live/worlds.ts';
import { ReceiptSigner } from './receipts/signer.ts';
import { VerdictFeeds } from './runs/feed.ts';
import { GradingPool } from './runs/grading-pool.ts';
import { Ledger } from './runs/ledger.ts';
import { liveRunLookup, runLookup } from './runs/lookup.ts';
import { Database } from './storage/database.ts';
import { sweepLookups } from './sweeps/lookup.ts';
import { Mailer } from './sweeps/mailer.ts';

/** What one server process shares among its requests. Features take it as their first argument. */
export interface Services {
  config: Config;
  log: Logger;
  /** Aborts when the server begins to shut down. */
  stopping: AbortSignal;
  db: Database;
  library: Library;
  plans: PlanCatalog;
  tokens: Tokens;
  authenticator: Authenticator;
  signer: ReceiptSigner;
  ledger: Ledger;
  grading: GradingPool;
  worlds: LiveWorlds;
  feeds: VerdictFeeds;
  mailer: Mailer;
  localAccount: LocalAccount | null;
  // These ignore tenancy. Only features use them, and check what they return.
  lookUpAccount: ReturnType<typeof accountLookup>;
  lookUpAgent: ReturnType<typeof agentLookup>;
  lookUpRun: ReturnType<typeof runLookup>;
  lookUpLiveRun: ReturnType<typeof liveRunLookup>;
  lookUpSweep: ReturnType<typeof sweepLookups>;
}

function loadLibrary(packs: string[]): Library {
  try {
    return new Library(loadPacks(packs));
  } catch (error) {
    throw error instanceof PackError ? new SetupError(`IRONHIDE_EPISODES: ${error.message}`) : error;
  }
}

async function requirePlansInUse(db: Database, plans: PlanCatalog) {
  const inUse = await db.read((models) => models.account.groupBy({ by: ['planId'] }));
  const missing = inUse.map(({ planId }) => planId).filter((id) => !plans.find(id));
  if (missing.length > 0) {
    throw new SetupError(
      `IRONHIDE_PLANS: accounts are on plans that the catalog lacks: ${missing.join(', ')}.`,
    );
  }
}

export async function openServices(config: Config, log: Logger, stopping: AbortSignal): Promise<Services> {
  const library = loadLibrary(config.packs);
  const plans = new PlanCatalog(config.plansFile);
  const db = await Database.open(config);
  try {
    db.events.on('fault', (error) => log.warn({ err: error }, 'A database connection failed'));
    await requirePlansInUse(db, plans);
    const secrets = resolveSecrets(config);
    const tokens = new Tokens(secrets.secret);
    return {
      config,
      log,
      stopping,
      db,
      library,
      plans,
      tokens,
      authenticator: new Authenticator(db, tokens, secrets),
      signer: await ReceiptSigner.open(db, secrets.secret),
      ledger: new Ledger(db, plans, config),
      grading: new GradingPool(),
      worlds: new LiveWorlds(db),
      feeds: new VerdictFeeds(),
      mailer: new Mailer(),
      localAccount: config.databaseUrl ? null : await openLocalAccount(db, config, log),
      lookUpAccount: accountLookup(db),
      lookUpAgent: agentLookup(db),
      lookUpRun: runLookup(db),
      lookUpLiveRun: liveRunLookup(db),
      lookUpSweep: sweepLookups(db),
    };
  } catch (error) {
    await db.close();
    throw error;
  }
}
