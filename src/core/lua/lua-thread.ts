// The entry point of the browser's worker.

import { LuaWasm } from 'wasmoon';
import { serveLua } from './machine.js';

const serve = serveLua(LuaWasm, (output) => postMessage(output));
addEventListener('message', ({ data }) => serve(data));
