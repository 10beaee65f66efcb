// Runs one Lua 5.4 program on a worker's thread. The program has no `io`, `os` or `package`.

import type { LuaWasm } from 'wasmoon';

/** The first message to the worker starts the program. Each later one answers a question. */
export type LuaInput =
  { program: string; wasm: string; memoryBytes: number; outputBytes: number } | { answer?: string };

/**
 * The program gets one argument, a function that `tells` a text. It `asks` by yielding a text, and resumes with the answer.
 * `ended` holds its error, or is empty.
 */
export type LuaOutput = { tells: string } | { asks: string } | { ended: string };

export interface LuaWorker {
  send(input: LuaInput): void;
  /** Stops it, whatever it is doing. */
  end(): Promise<void>;
}

/** Gives the worker's handler of messages. Node's worker gets this function as text, so it must refer to nothing outside itself. */
export function serveLua(
  wasmoon: typeof LuaWasm,
  post: (output: LuaOutput) => void,
): (input: LuaInput) => Promise<void> {
  const YIELDED = 1;
  let resume: (answer?: string) => void;

  function limitedAllocator({ module }: LuaWasm, limit: number): number {
    const allocate = (_: number, old: number, oldSize: number, signedSize: number): number => {
      const size = signedSize >>> 0;
      if (old && size > 0 && size <= oldSize) return module._realloc(old, size);
      if (size > limit) return 0;
      const block = size && module._realloc(0, size);
      if (size && !block) return 0;
      // The limit is on addresses, so that gaps between blocks count too.
      if (block + size > limit) {
        module._free(block);
        return 0;
      }
      if (old && block) module.HEAPU8.copyWithin(block, old, old + oldSize);
      if (old) module._free(old);
      return block;
    };
    return module.addFunction(allocate, 'iiiii');
  }

  async function start({
    program,
    wasm,
    memoryBytes,
    outputBytes,
  }: Extract<LuaInput, { wasm: string }>): Promise<void> {
    const lua = await wasmoon.initialize(wasm);
    const main = lua.lua_newstate(limitedAllocator(lua, memoryBytes), null);
    for (const name of ['base', 'coroutine', 'debug', 'math', 'string', 'table'] as const) {
      lua[`luaopen_${name}`](main);
      lua.lua_setglobal(main, name);
    }
    for (const name of ['dofile', 'loadfile', 'print']) {
      lua.lua_pushnil(main);
      lua.lua_setglobal(main, name);
    }
    let outputLeft = outputBytes;
    const takeText = (state: number): string => {
      // A message costs the receiver more than its bytes.
      outputLeft -= Number(lua.lua_rawlen(state, -1)) + 200;
      if (outputLeft < 0) throw new Error('too much output');
      const text = lua.lua_tolstring(state, -1, null);
      lua.lua_settop(state, -2);
      return text;
    };
    const tell = (state: number): number => {
      post({ tells: takeText(state) });
      return 0;
    };
    const thread = lua.lua_newthread(main);
    const resultCount = lua.module._realloc(0, 4);
    const run = (): void => {
      const status = lua.lua_resume(thread, null, 1, resultCount);
      post(status === YIELDED ? { asks: takeText(thread) } : { ended: status ? takeText(thread) : '' });
    };
    resume = (answer) => {
      if (answer === undefined) lua.lua_pushnil(thread);
      else {
        const bytes = new TextEncoder().encode(answer);
        const block = lua.module._realloc(0, bytes.length + 1);
        lua.module.HEAPU8.set(bytes, block);
        lua.module.ccall('lua_pushlstring', 'number', ['number', 'number', 'number'], [thread, block, bytes.length]);
        lua.module._free(block);
      }
      run();
    };
    if (lua.luaL_loadstring(thread, program)) throw new Error(takeText(thread));
    lua.lua_pushcclosure(thread, lua.module.addFunction(tell, 'ii'), 0);
    run();
  }

  return async (input) => {
    try {
      if ('program' in input) await start(input);
      else resume(input.answer);
    } catch (error) {
      post({ ended: error instanceof Error ? error.message : 'not enough memory' });
    }
  };
}
