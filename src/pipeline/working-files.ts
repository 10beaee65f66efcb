// What version control and editors keep in a mod's folder. It is no part of the mod, and may be private.

const VERSION_CONTROL = /(^|\/)\.(git|hg|svn|gitignore|gitattributes|gitmodules|gitkeep|hgignore)(\/|$)/i;
// Those of text editors, Blender, Krita, Vim, Emacs, Office and LibreOffice.
const BACKUP = /(~|\.bak|\.orig|\.blend\d+)$|(^|\/)(\.[^/]+\.sw[nop]|#[^/]+#|(\.#|~\$|\.~lock\.)[^/]+)$/i;

export function isWorkingFile(path: string): boolean {
  return VERSION_CONTROL.test(path) || BACKUP.test(path);
}
