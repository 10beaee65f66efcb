/** The disk, for Node. */
export { diskFiles } from './disk.js';
export { diskTarget } from './target.js';
export { type UndoResult, undo } from './undo/restore.js';
export { type WriteOptions, writeFiles } from './write.js';
