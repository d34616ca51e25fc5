// A script, not a model: it replays each episode's PASS example. Usage: node careful.mjs [pack]
import { replay } from './replay.mjs';

await replay('PASS');
