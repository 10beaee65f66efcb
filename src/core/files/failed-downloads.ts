// Files that have a model's or an image's name, but are what a failed download left in its place.
import { type DiagnosticKind, defineCodes, RelicmeshError } from '../diagnostics.js';
import { decodeLatin1, withoutEditorEncoding } from '../text/text.js';

export const FAILED_DOWNLOAD = defineCodes('FILE_IS', {
  LFS_POINTER: [
    'error',
    'A file is only the pointer that Git LFS keeps in its place.',
    'Run "git lfs pull" in the repository, or get the file with the Download button of its page.',
  ],
  WEB_PAGE: [
    'error',
    'A file is a web page that was saved in its place.',
    'Download it again, with the page\'s Download or Raw button and not with "Save link as".',
  ],
});

/** Why a file cannot be read, where the cause is not damage. */
export interface Cause {
  kind: DiagnosticKind;
  message: string;
}

/** So many of a file's first bytes tell a failed download. */
export const TELLING_START = 2048;

const LFS_POINTER = /^version https?:\/\/(git-lfs|hawser)\.github\.com\/spec\//;
const WEB_PAGE = /^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body|meta|script|title)[\s>]/is;

export function failedDownloadOf(bytes: Uint8Array): Cause | undefined {
  const plain = withoutEditorEncoding(bytes.subarray(0, TELLING_START));
  if (!/[\sv<]/.test(decodeLatin1(plain, 0, 1))) return undefined;
  const start = decodeLatin1(plain);
  if (LFS_POINTER.test(start)) {
    return { kind: FAILED_DOWNLOAD.LFS_POINTER, message: 'It is a Git LFS pointer; the real file was not downloaded.' };
  }
  if (WEB_PAGE.test(start)) {
    return { kind: FAILED_DOWNLOAD.WEB_PAGE, message: 'It is a web page (HTML), saved in place of the real file.' };
  }
  return undefined;
}

/** For a file that is read beside the input, and whose own reader would call it damaged. */
export function refuseFailedDownload(bytes: Uint8Array): void {
  const cause = failedDownloadOf(bytes);
  if (cause) throw new RelicmeshError(cause.kind, cause.message);
}
