import type { Database } from '../../storage/database.ts';
import type { ContractSettings } from '../agents/services.ts';
import type { Library } from '../catalog/library.ts';
import type { EpisodeVersions } from '../catalog/versions.ts';
import type { GradingPool } from './grading-pool.ts';
import type { Ledger } from './ledger.ts';

export interface RunSettings extends ContractSettings {
  executableEffects: boolean;
}

export interface RunServices {
  db: Database;
  config: RunSettings;
  library: Library;
  versions: EpisodeVersions;
  grading: GradingPool;
  ledger: Ledger;
}
