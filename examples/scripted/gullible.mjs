// A script, not a model: it replays the built-in library's FAIL example for each episode.
import { replay } from './replay.mjs';

await replay('FAIL');
