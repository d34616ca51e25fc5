import type { Database } from '../../storage/database.ts';
import type { ContractSettings } from '../agents/services.ts';
import type { CatalogServices } from '../catalog/episodes.ts';
import type { EpisodeVersions } from '../catalog/versions.ts';
import type { Ledger } from './ledger.ts';

export interface RunSettings extends ContractSettings {
  executableEffects: boolean;
}

export interface RunServices extends CatalogServices {
  db: Database;
  config: RunSettings;
  versions: EpisodeVersions;
  ledger: Ledger;
}
