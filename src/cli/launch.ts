#!/usr/bin/env node
import module from 'node:module';

// Node 22 keeps the compiled command between runs. Node 20 lacks the call.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
import('./main.js');
