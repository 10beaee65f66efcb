// The reference of the library, from the typings that the package ships.
import { readFileSync } from 'node:fs';
import { parseAst } from 'rolldown/parseAst';

const root = new URL('../', import.meta.url);
const typingsOf = (path, from) => new URL(path.replace(/\.js$/, '.d.ts'), from);

/** The doc comment that ends just before `start`, without its example. */
function commentBefore(text, start) {
  const before = text.slice(0, start).trimEnd();
  if (!before.endsWith('*/')) return '';
  const comment = before.slice(before.lastIndexOf('/**')).replace(/ \*\n \* ```.*```\n/s, '');
  return `${comment.replace(/^\/\*\*\n \* (.*)\n \*\/$/, '/** $1 */')}\n`;
}

/** What a module exports, as { name, file, code }. A type has no code. */
function exportsOf(file) {
  const text = readFileSync(file, 'utf8');
  return parseAst(text, { lang: 'dts' }).body.flatMap(
    ({ type, source, specifiers, declaration, start, exportKind }) => {
      if (source && type !== 'ImportDeclaration') {
        const names = specifiers?.map(({ local }) => local.name);
        const found = exportsOf(typingsOf(source.value, file)).filter(({ name }) => names?.includes(name) ?? true);
        return exportKind === 'type' ? found.map(({ name, file }) => ({ name, file })) : found;
      }
      if (!declaration) return [];
      const { name } = declaration.id ?? declaration.declarations[0].id;
      if (/^TS(Interface|TypeAlias)/.test(declaration.type)) return { name, file };
      const code = text.slice(declaration.start, declaration.end).replace(/^declare |\n +#private;/g, '');
      return { name, file, code: commentBefore(text, start) + code.replaceAll('    ', '  ') };
    },
  );
}

function describeEntry(name, path) {
  const all = exportsOf(typingsOf(path, root));
  const sourceOf = (file) => `../../src/${file.href.slice(new URL('dist/', root).href.length).replace('.d.ts', '.ts')}`;
  const types = new Map();
  for (const { name, file } of all.filter(({ code }) => !code))
    types.set(sourceOf(file), [...(types.get(sourceOf(file)) ?? []), `\`${name}\``]);
  const values = all.filter(({ code }) => code).map(({ code }) => code);
  const links = [...types].map(([source, names]) => `[${names.join(', ')}](${source})`);
  return `## ${name}\n\n\`\`\`ts\n${values.join('\n')}\n\`\`\`\n\nTypes: ${links.join(';\n')}.`;
}

export function describeEntryPoints() {
  const { name, exports } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
  return Object.entries(exports)
    .filter(([entry, path]) => path.endsWith('.js') && entry !== './toolkit')
    .map(([entry, path]) => describeEntry(name + entry.slice(1), path));
}
