/** Letters lose their accents, and all else that is not printable ASCII becomes "_". */
export function asciiName(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]/gu, '_');
}
