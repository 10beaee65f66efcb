import { quote, type Reporter } from '../../core/diagnostics.js';
import { UniqueNames } from '../../core/names.js';
import { KEYWORDS } from './binary-tokens.js';
import { X } from './codes.js';

const RESERVED = new Set([...KEYWORDS.values(), 'binary'].map((word) => word.toLowerCase()));
// Blitz3D reads a name into 80 bytes; this leaves room for a number.
const LONGEST_NAME = 70;

/** Names of letters, digits and "_", which every reader takes, and each different from the others. */
export class LegalNames {
  readonly #taken = new UniqueNames();

  /** `keepsLetters` allows the letters of any script. */
  constructor(
    private readonly keepsLetters: boolean,
    private readonly report: Reporter,
  ) {}

  /** Names that are legal as they are go first, so that no changed name takes theirs. */
  assign<Part extends { name: string }>(parts: Part[], fallback: string): Map<Part, string> {
    const isLegal = (part: Part): number => Number(this.#legal(part.name, fallback) === part.name);
    const names = new Map<Part, string>();
    for (const part of parts.toSorted((a, b) => isLegal(b) - isLegal(a))) {
      const name = this.take(part.name, fallback);
      if (part.name !== '' && name !== part.name)
        this.report.add(X.NAMES_CHANGED, `${quote(part.name)} is written as ${quote(name)}.`);
      names.set(part, name);
    }
    return names;
  }

  take(wanted: string, fallback: string): string {
    return this.#taken.take(this.#legal(wanted, fallback));
  }

  #legal(name: string, fallback: string): string {
    const word = this.keepsLetters
      ? name.replace(/[^\p{L}\p{N}]/gu, '_')
      : name.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\W/g, '_');
    const short = word.slice(0, LONGEST_NAME) || fallback;
    return /^\d/.test(short) || RESERVED.has(short.toLowerCase()) ? `_${short}` : short;
  }
}
