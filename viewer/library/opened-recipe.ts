// The user's own recipe, with the text that a download builds on.

import { type Diagnostic, type RecipeRule, readRecipe } from 'relicmesh';
import { attempt, decodeTextFile, fileNameOf } from 'relicmesh/toolkit';

export const RECIPE_NAME = 'recipe.json';

export interface OpenedRecipe {
  /** Among the library's files. */
  path: string;
  text: string;
  rules: RecipeRule[];
  /** Why it gives no rules. */
  fault?: Diagnostic;
}

export const isRecipeName = (path: string): boolean => fileNameOf(path).toLowerCase() === RECIPE_NAME;

export function openRecipe(path: string, bytes: Uint8Array): OpenedRecipe {
  const text = decodeTextFile(bytes);
  return attempt(
    () => ({ path, text, rules: readRecipe(bytes, path).rules }),
    ({ diagnostic }) => ({ path, text, rules: [], fault: diagnostic }),
  );
}
