// A ZIP marks a name as UTF-8, or says nothing. Windows writes the others in the system's own code page.

import type { FileEntry } from '@zip.js/zip.js';
import { CORE } from '../../../core/codes.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import {
  checkedEncoding,
  chooseEncoding,
  decodeLatin1,
  decodeText,
  isUtf8,
  type TextEncoding,
} from '../../../core/text/text.js';

// Unix and macOS, whose tools write UTF-8 without marking it.
const UTF8_SYSTEMS = [3, 19];
// Letters of code page 437, such as ü, é, ä and ö, that are control codes or stray marks in Windows-1252.
const DOS_LETTER = /[\x81\x82\x84\x86-\x88\x8d\x8f\x90]|^[^\x93]*\x94/;
// Letters of Windows-1252 that draw boxes or are Greek in code page 437.
const WINDOWS_LETTER = /[\xc0-\xe0\xe2-\xff]/;

/** A system whose models are in Windows-1252 writes the names in a ZIP in code page 437, and some tools do not. */
function isCodePage437(names: Uint8Array[], isGiven: boolean): boolean {
  const texts = names.map((name) => decodeLatin1(name));
  if (texts.some((text) => WINDOWS_LETTER.test(text))) return false;
  return !isGiven || texts.some((text) => DOS_LETTER.test(text));
}

/** The entries' names. zip.js reads each as UTF-8 where it is that, and else as code page 437. */
export function namesOf(entries: FileEntry[], given: TextEncoding | undefined, report: Reporter): string[] {
  const unmarked = entries.filter(
    ({ bitFlag, extraFieldUnicodePath, rawFilename }) =>
      !bitFlag?.languageEncodingFlag && !extraFieldUnicodePath?.valid && rawFilename.some((byte) => byte >= 0x80),
  );
  // A short name in GBK or EUC-KR may happen to be valid UTF-8.
  const isLegacy = ({ rawFilename, versionMadeBy }: FileEntry): boolean =>
    !isUtf8(rawFilename) || (given !== undefined && !UTF8_SYSTEMS.includes(versionMadeBy >> 8));
  const legacy = new Set(given && unmarked.some(isLegacy) ? unmarked : unmarked.filter(isLegacy));
  const stored = [...legacy].map(({ rawFilename }) => rawFilename);
  const encoding = given ? checkedEncoding(given) : chooseEncoding(stored);
  const isDos = encoding === 'windows-1252' && isCodePage437(stored, given !== undefined);
  const nameOf = (entry: FileEntry): string =>
    legacy.has(entry) && !isDos && encoding !== 'utf-8' ? decodeText(entry.rawFilename, encoding) : entry.filename;
  const [example] = legacy;
  if (example && !given) {
    const message = `Names are read as ${isDos ? 'code page 437' : encoding}, as in ${quote(nameOf(example))}.`;
    report.add(CORE.TEXT_ENCODING_GUESSED, message, { subjects: [encoding] });
  }
  return entries.map(nameOf);
}
