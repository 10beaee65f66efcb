// Compiling the command takes longer than converting a small model, so the build saves its bytecode.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Loads the CommonJS files of one folder as `require` would, with their bytecode if it suits this engine. */
export class BundleLoader {
  readonly #loaded = new Map<string, { script: Script; module: { exports: unknown } }>();
  readonly #bytecodeFolder: string;
  readonly #requirePackage: (id: string) => unknown;

  constructor(private readonly folder: string) {
    this.#bytecodeFolder = join(folder, `${process.platform}-${process.arch}-${process.versions.v8}`);
    this.#requirePackage = createRequire(join(folder, 'main.cjs'));
  }

  readonly require = (id: string): unknown => {
    if (!id.startsWith('./')) return this.#requirePackage(id);
    const known = this.#loaded.get(id);
    if (known) return known.module.exports;
    const [filename, bytecode] = [join(this.folder, id), join(this.#bytecodeFolder, `${id}.bin`)];
    const source = `(function (exports, require, module, __filename) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, {
      filename,
      cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
    });
    const module = { exports: {} };
    this.#loaded.set(id, { script, module });
    script.runInThisContext()(module.exports, this.require, module, filename);
    return module.exports;
  };

  /** Of every function that has run so far. */
  saveBytecode(): void {
    mkdirSync(this.#bytecodeFolder, { recursive: true });
    for (const [id, { script }] of this.#loaded)
      writeFileSync(join(this.#bytecodeFolder, `${id}.bin`), script.createCachedData());
  }
}
