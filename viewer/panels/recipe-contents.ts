// The Recipe tab's list of all that the download holds.

import type { RecipeRule } from 'relicmesh';
import { fileNameOf, plural } from 'relicmesh/toolkit';
import { recipeNameOf } from '../library/recipe-download.js';
import type { Edit, RecipeDraft } from '../library/recipe-draft.js';
import { button, type Child, h, lines, note, section } from '../ui/dom.js';
import { faultText } from '../ui/fault-text.js';
import { folded, item, optionsText, type RecipeActions } from './recipe-controls.js';

function modelsText({ match, archive, as, variants }: RecipeRule): string {
  const parts = [
    match === '**' ? 'Every model' : [match].flat().join(', '),
    archive && `in ${archive}`,
    as && `as ${as}`,
    variants === false && 'alone',
  ];
  return parts.filter(Boolean).join(' ');
}

function ruleRow(rule: RecipeRule, origin = rule.comment ?? ''): HTMLElement {
  const { match: _match, archive: _archive, as: _as, variants: _variants, comment: _comment, ...options } = rule;
  return h('div', 'playable', lines(modelsText(rule), optionsText(options), origin));
}

function ownRules({ library: { recipe } }: RecipeDraft): Child {
  if (!recipe) return false;
  const name = fileNameOf(recipe.path);
  if (recipe.fault) return note(`${name} is not in force, and not in the download. ${faultText(recipe.fault)}`);
  return folded(`${plural(recipe.rules.length, 'rule')} of ${name}`, recipe.rules, ruleRow);
}

export function downloadSection(draft: RecipeDraft, actions: RecipeActions): HTMLElement {
  const { edits, attachments, additions } = draft;
  const editRow = (edit: Edit, i: number): HTMLElement =>
    item(modelsText(additions.changes[i]), optionsText({ ...edit.choice, ...edit.changes }), () =>
      actions.removeEdit(edit),
    );
  const fileRow = (path: string): HTMLElement =>
    item(draft.fromFolder(path), 'A file that you added', () => actions.removeFile(path));
  return section(
    'All models',
    note(`${plural(edits.length, 'model')} changed. ${recipeNameOf(draft)} gives the command all that is listed here.`),
    h(
      'div',
      'actions',
      button('Download recipe', actions.downloadRecipe, { icon: 'save', kind: 'primary' }),
      button('Open a recipe', actions.openRecipe, { kind: 'outlined' }),
    ),
    edits.map(editRow),
    [...attachments.keys()].map(fileRow),
    additions.flags.map((rule) => ruleRow(rule, "From the command's flags")),
    additions.defaults.map((rule) => ruleRow(rule, "The page's default")),
    ownRules(draft),
  );
}
