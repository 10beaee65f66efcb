// The user's own recipe, with the text that a download builds on.

import { type Diagnostic, type RecipeRule, RelicmeshError, readRecipe } from 'relicmesh';
import { decodeTextFile, fileNameOf } from 'relicmesh/toolkit';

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
  try {
    return { path, text, rules: readRecipe(bytes, path).rules };
  } catch (error) {
    if (error instanceof RelicmeshError) return { path, text, rules: [], fault: error.diagnostic };
    throw error;
  }
}
