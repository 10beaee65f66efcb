/** Whether a path is one that macOS adds to what it packs or copies. "._ship.x" holds the icon of "ship.x", not a model. */
export function isSystemLitter(path: string): boolean {
  return /(^|[\\/])(__MACOSX([\\/]|$)|\._[^\\/]*$|\.DS_Store$)/i.test(path);
}
