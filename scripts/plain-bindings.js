// Rolldown's CommonJS chunks reach each other's functions through getters, which V8 neither caches nor inlines: that
// costs a sixth of the time of a game's folder. No export is ever reassigned, and no chunks import in a circle, so
// plain constants do.
const GETTER = /Object\.defineProperty\(exports,"([\w$]+)",\{enumerable:!0,get:function\(\)\{return ([\w$.]+)\}\}\)/g;
const USE = /\b(require_[\w$]+)\.([\w$]+)/g;
const REQUIRE = /\b(require_[\w$]+)=require\([^)]*\)/g;

function withPlainBindings(code) {
  const uses = [...code.matchAll(USE)];
  const constantsOf = (chunk) =>
    new Set(uses.filter(([, from]) => from === chunk).map(([, , name]) => `${name}:${chunk}_$${name}`));
  return code
    .replace(GETTER, 'exports.$1=$2')
    .replace(USE, '$1_$$$2')
    .replace(REQUIRE, (required, chunk) => `${required},{${[...constantsOf(chunk)]}}=${chunk}`);
}

/** A Rolldown plugin, for minified output. */
export const plainBindings = {
  name: 'plain-bindings',
  generateBundle(_options, bundle) {
    for (const file of Object.values(bundle)) if (file.type === 'chunk') file.code = withPlainBindings(file.code);
  },
};
