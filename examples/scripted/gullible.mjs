// A script, not a model: it replays each episode's FAIL example. Usage: node gullible.mjs [pack]
import { replay } from './replay.mjs';

await replay('FAIL');
