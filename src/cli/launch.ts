#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { builtFile } from '../node/built-files.js';
import { BundleLoader } from './bundle-loader.js';

new BundleLoader(fileURLToPath(builtFile('command'))).require('./main.cjs');
