import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { identityOf } from './stat.js';

const withParents = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];

/** Empty for an account that has no home folder. */
function homeSpellings(): string[] {
  try {
    const home = homedir();
    return home === '' ? [] : [resolve(home), realpathSync(home)];
  } catch {
    return [];
  }
}

/** Tells whether a folder is the user's home folder or holds it, by whichever path or link it is reached. */
export function createHomeTest(locate: (path: string) => string): (folder: string) => boolean {
  let identities: Set<string> | undefined;
  return (folder) => {
    identities ??= new Set(homeSpellings().flatMap(withParents).map(identityOf));
    return identities.has(identityOf(locate(folder)));
  };
}
