// Installs and builds whatever is missing or out of date, so that one npm command works on a fresh clone.
import { install } from './install.mjs';
import { isBuilt, isInstalled } from './stamps.mjs';

if (!isInstalled()) install();
if (!isBuilt()) await import('./build.mjs');
