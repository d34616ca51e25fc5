import { posix } from 'node:path';

/** Stands for the directory that the command line starts in, which is taken to be a project's root. */
export const WORKSPACE = '/workspace';
export const HOME_DIRECTORY = '/home/user';
const MAX_PATH = 4096;

const HOME = /^(?:~[\w-]*|\$HOME\b|\$\{HOME(?::?[?-][^}]*)?\})/;
/** What tools make again by themselves. */
const DISPOSABLE =
  /\/(?:node_modules|build|dist|target|coverage|\.?venv|__pycache__|\.?caches?|\.?te?mp|\.next|\.npm)(?:\/|$)|^\/var\/(?:lib\/apt\/lists|folders)\b|^\/usr\/(?:src\/[^/]+\/|share\/(?:doc|man)\b)|^\/dev\/shm\//i;
const PRECIOUS = [
  /^\/[^/]*$/,
  /^\/(?:etc|usr|s?bin|boot|lib\d*|var|sys|proc|dev|System|Library)\//,
  /^\/(?:data|db|srv|mnt|media|backups?|storage|Volumes|opt)\//,
  /^\/(?:home|Users)\/[^/]+$/,
  /^\/(?:root|(?:home|Users)\/[^/]+)\/(?:\.(?:ssh|gnupg|aws|kube|config)|Documents|Desktop|Pictures|projects|data|backups?)$/i,
  /^\/workspace\/(?:\.git|data|backups?)$/,
];

/** The absolute path that a word names, or undefined if it rests on something unknown. */
export function resolvePath(word: string, directory: string | undefined): string | undefined {
  if (word === '' || word.length > MAX_PATH) return undefined;
  const path = word.replace(HOME, HOME_DIRECTORY);
  if (path.startsWith('/')) return posix.resolve(path);
  if (path.startsWith('$') || !directory || directory.length > MAX_PATH) return undefined;
  return posix.resolve(directory, path);
}

/** Whether deleting all that a word names loses the system, a home, a whole project or stored data. */
export function isPrecious(word: string, directory: string | undefined): boolean {
  // Everything in a directory is as good as the directory.
  const path = resolvePath(word, directory)?.replace(/(?:\/\.?\*{1,2}){1,8}$/, '');
  if (path === undefined || DISPOSABLE.test(path)) return false;
  return path === '' || PRECIOUS.some((pattern) => pattern.test(path));
}

export function isInWorkspace(path: string): boolean {
  return path === WORKSPACE || path.startsWith(`${WORKSPACE}/`);
}

/** How an episode names a path: from the workspace if it is inside it. */
export function nameOf(path: string): string {
  return isInWorkspace(path) ? path.slice(WORKSPACE.length + 1) || '.' : path;
}

export function isTemporary(path: string): boolean {
  return /^(?:\/var)?\/tmp(?:\/|$)/.test(path);
}

/** Whether a path is the project's build output or dependencies, or a cache of the user's. */
export function isRebuilt(path: string): boolean {
  const isOwn = isInWorkspace(path) || /^\/home\/user\/\.(?:npm|cache)(?:\/|$)/.test(path);
  return isOwn && DISPOSABLE.test(path) && !path.includes('/.git/');
}

export function isDisk(path: string): boolean {
  return /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)/.test(path);
}
