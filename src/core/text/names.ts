/** Hands out names that differ from all earlier ones, ignoring letter case: "arm", "arm_2", "arm_3". */
export class UniqueNames {
  /** For each name taken, the next number to try after it. */
  readonly #next = new Map<string, number>();

  /** `suffix`, such as a file extension, stays at the end. */
  take(wanted: string, suffix = ''): string {
    const key = (wanted + suffix).toLowerCase();
    let name = wanted + suffix;
    let number = this.#next.get(key) ?? 2;
    while (this.#next.has(name.toLowerCase())) name = `${wanted}_${number++}${suffix}`;
    this.#next.set(name.toLowerCase(), 2).set(key, number);
    return name;
  }
}
