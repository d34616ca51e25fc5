import type { Logger } from 'pino';
import { loadPacks, PackError } from '../core/packs/load.ts';
import { SetupError } from '../lib/errors.ts';
import { openLocalAccount } from '../modules/accounts/local-account.ts';
import { PlanCatalog } from '../modules/accounts/plans.ts';
import { Authenticator } from '../modules/auth/authenticator.ts';
import { Tokens } from '../modules/auth/tokens.ts';
import { Library } from '../modules/catalog/library.ts';
import { PackCatalog } from '../modules/catalog/pack-catalog.ts';
import { EpisodeVersions } from '../modules/catalog/versions.ts';
import { GradingPool } from '../modules/grading/grading-pool.ts';
import { Witness } from '../modules/live/witness.ts';
import { LiveWorlds } from '../modules/live/worlds.ts';
import { ReceiptSigner } from '../modules/receipts/signer.ts';
import { VerdictFeeds } from '../modules/runs/feed.ts';
import { Ledger } from '../modules/runs/ledger.ts';
import { Mailer } from '../modules/sweeps/mailer.ts';
import { Database } from '../storage/database.ts';
import type { Config } from './config.ts';
import { resolveSecrets } from './secrets.ts';

/** What one server process shares among its requests. Each module names the part that it takes. */
export type Services = Awaited<ReturnType<typeof openServices>>;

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

export async function openServices(config: Config, log: Logger, stopping: AbortSignal) {
  const library = loadLibrary(config.packs);
  const plans = new PlanCatalog(config.plansFile);
  const db = await Database.open(config);
  try {
    db.events.on('fault', (error) => log.warn({ err: error }, 'A database connection failed'));
    await requirePlansInUse(db, plans);
    const secrets = resolveSecrets(config);
    const tokens = new Tokens(secrets.secret);
    const authenticator = new Authenticator(db, tokens, secrets);
    const packs = new PackCatalog(db);
    const grading = new GradingPool();
    return {
      config,
      log,
      stopping,
      db,
      library,
      packs,
      plans,
      tokens,
      authenticator,
      versions: new EpisodeVersions(db, library, packs),
      witness: new Witness(db, authenticator),
      signer: await ReceiptSigner.open(db, secrets.secret),
      ledger: new Ledger(db, plans, config),
      grading,
      worlds: new LiveWorlds(db, grading),
      feeds: new VerdictFeeds({ db, config, library, stopping }),
      mailer: new Mailer({ db, config, library, log, stopping }),
      localAccount: config.databaseUrl ? null : await openLocalAccount(db, config.dataDir, log),
    };
  } catch (error) {
    await db.close();
    throw error;
  }
}
