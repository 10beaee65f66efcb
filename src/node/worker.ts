export { runTask as default } from './task.js';
