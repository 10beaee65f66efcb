// Turns the entities of FPS Creator into a recipe, which belongs in the game's Files folder:
//   node examples/fpe-recipe.js Files
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const CLIP_NAMES = { 1: 'idle', 2: 'walk', 5: 'run', 51: 'armed_idle', 52: 'armed_walk', 55: 'armed_run' };

const game = process.argv[2] ?? '.';
const withSlashes = (path) => path.replaceAll('\\', '/');
const entities = readdirSync(game, { recursive: true }).filter((path) => /\.fpe$/i.test(path));

function ruleOf(entity) {
  const lines = readFileSync(join(game, entity), 'latin1').matchAll(/^[ \t]*(\w+)[ \t]*=([^;\r\n]*)/gm);
  const fields = Object.fromEntries([...lines].map(([, key, value]) => [key.toLowerCase(), withSlashes(value.trim())]));
  if (!fields.model) return [];
  // A bare name is beside the .fpe, and a path starts at the game's folder.
  const pathOf = (name) => (name.includes('/') ? name : posix.join(posix.dirname(entity), name));
  const clips = Object.entries(fields).flatMap(([key, value]) => {
    const [, number, start, end] = /^anim(\d+)=(\d+)\s*,\s*(\d+)$/.exec(`${key}=${value}`) ?? [];
    return Number(end) > Number(start) ? [[CLIP_NAMES[number] ?? key, [Number(start), Number(end)]]] : [];
  });
  return {
    match: pathOf(fields.model),
    // Several entities may share a model, so each is a variant of it.
    as: posix.parse(entity).name,
    texture: fields.textured ? pathOf(fields.textured) : undefined,
    scale: Number(fields.scale) / 100 || undefined,
    clips: clips.length > 0 ? Object.fromEntries(clips) : undefined,
  };
}

const rules = [{ match: '**/*.x', tint: false }, ...entities.map(withSlashes).sort().flatMap(ruleOf)];
const text = `{ "version": 1, "rules": [\n${rules.map((rule) => `  ${JSON.stringify(rule)}`).join(',\n')}\n] }\n`;
writeFileSync(join(game, 'recipe.json'), text);
console.log(`${join(game, 'recipe.json')} has ${rules.length} rules.`);
