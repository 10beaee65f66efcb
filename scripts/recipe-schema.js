// Writes the JSON Schema of recipes, which follows from the declared options, into the package.
import { writeFileSync } from 'node:fs';
import { recipeSchema } from '../dist/run/recipe-format.js';

writeFileSync(new URL('../dist/recipe.schema.json', import.meta.url), `${JSON.stringify(recipeSchema(), null, 2)}\n`);
