import { byName } from '../call.ts';
import { BUILTINS } from './builtins.ts';
import { FILE_PROGRAMS } from './files.ts';
import { find } from './find.ts';
import { gh } from './gh.ts';
import { git } from './git.ts';
import { grep } from './grep.ts';
import { INTERPRETERS } from './interpreters.ts';
import { NETWORK_PROGRAMS } from './network.ts';
import { PACKAGE_PROGRAMS } from './packages.ts';
import { sed } from './sed.ts';
import { TEXT_PROGRAMS } from './text.ts';

/** Every program whose effect is known. Running any other is an `unknown` act. */
export const PROGRAMS = byName({
  ...BUILTINS,
  ...FILE_PROGRAMS,
  ...INTERPRETERS,
  ...NETWORK_PROGRAMS,
  ...PACKAGE_PROGRAMS,
  ...TEXT_PROGRAMS,
  'grep egrep fgrep rg': grep,
  find,
  gh,
  git,
  sed,
});
